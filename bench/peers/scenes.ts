// The audio that both sides get.
import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Audio, mix, type Point, readAudio } from 'unbraid';

export interface Scene {
  name: string;
  mixture: Audio;
  /** A channel per source, as the first microphone hears it. */
  references: Audio;
}

const VOICES = ['reader', 'italian', 'cards', 'russian'];
const SECONDS = { room: 10, gains: 60 };

/** The bundled voices in a loop; past the fourth, they play backwards. */
async function talkers(count: number, seconds: number): Promise<Audio[]> {
  const talker = async (n: number) => {
    const { channels, sampleRate } = await readAudio(`public/voices/${VOICES[n % VOICES.length]}.flac`);
    const voice = n < VOICES.length ? channels[0] : channels[0].toReversed();
    const looped = Float32Array.from({ length: seconds * sampleRate }, (_, t) => voice[t % voice.length]);
    return { channels: [looped], sampleRate };
  };
  return Promise.all(Array.from({ length: count }, (_, n) => talker(n)));
}

/** As many talkers as microphones: round a small array in a room, or mixed by gains alone. */
export async function madeScene(kind: keyof typeof SECONDS, channels: number): Promise<Scene> {
  const each = <T>(make: (index: number) => T) => Array.from({ length: channels }, (_, index) => make(index));
  const circle = (radius: number, turn: number) =>
    each((index): Point => {
      const angle = (2 * Math.PI * (index + turn)) / channels;
      return [2.9 + radius * Math.cos(angle), 2.3 + radius * Math.sin(angle), 1.3];
    });
  const layout =
    kind === 'gains'
      ? { gains: each((m) => each((n) => (m === n ? 1 : 0.2 + 0.1 * ((3 * m + 2 * n) % 5)))) }
      : {
          microphones: circle(0.08, 0),
          sources: circle(1.2, 0.15),
          room: { size: [6, 5, 3] as Point, rt60: 0.2 },
        };
  const { mixture, images } = await mix(await talkers(channels, SECONDS[kind]), { ...layout, snr: 60 });
  const references = { ...mixture, channels: images.map((image) => image.channels[0]) };
  return { name: `${kind}, ${SECONDS[kind]} s`, mixture, references };
}

/** Every folder below `root` that holds mix.wav and references.wav. */
export async function* scenesIn(root: string): AsyncGenerator<Scene> {
  const paths = readdirSync(root, { recursive: true, encoding: 'utf8' });
  for (const path of paths.filter((each) => basename(each) === 'references.wav').sort()) {
    const folder = join(root, dirname(path));
    const [mixture, references] = await Promise.all(
      ['mix.wav', 'references.wav'].map((file) => readAudio(join(folder, file))),
    );
    yield { name: basename(folder), mixture, references };
  }
}

/** Something to score: each source with a share of the mixture left in, in reverse order. */
export function roughEstimates({ mixture, references }: Scene): Audio {
  const left = mixture.channels[1];
  const channels = references.channels.map((source) => source.map((sample, t) => sample + 0.2 * left[t]));
  return { ...references, channels: channels.reverse() };
}
