// The one input device that is open.
import { signal } from '@preact/signals';
import { screen } from '../shell/route.js';
import { messageOf } from '../ui/task.js';
import { Independence } from './independence.js';
import { type Feed, prepareTaps, tap } from './tap.js';

const MOST_CHANNELS = 16;

const EXPLANATIONS: Record<string, string> = {
  NotAllowedError:
    'The browser was denied the microphone. Allow it in the site settings beside the address, then try again.',
  NotFoundError: 'No microphone was found. Plug one in, then try again.',
  OverconstrainedError: 'That device is no longer there. Plug it in again, or choose another.',
  NotReadableError: 'The device could not be opened. Another program may be using it.',
};

export class Microphone implements Feed {
  readonly node: AudioNode;
  readonly channelCount: number;
  /** As many as the device says that it has. */
  readonly deviceChannels: number;
  readonly deviceId?: string;
  readonly independent = signal<number>();

  constructor(
    readonly context: AudioContext,
    private readonly stream: MediaStream,
  ) {
    const [track] = stream.getAudioTracks();
    const { channelCount = 2, deviceId } = track.getSettings();
    this.node = context.createMediaStreamSource(stream);
    this.channelCount = channelCount;
    this.deviceChannels = Math.max(channelCount, track.getCapabilities().channelCount?.max ?? 0);
    this.deviceId = deviceId;
    const independence = new Independence(channelCount);
    tap(this, (block) => {
      independence.add(block);
      this.independent.value = independence.count();
    });
    track.onended = () => interrupt('The microphone was disconnected.');
  }

  close(): void {
    stopStream(this.stream);
    this.context.close();
  }
}

export const microphone = signal<Microphone>();
export const microphoneFailure = signal<string>();
export const devices = signal<MediaDeviceInfo[]>([]);
/** Rises with each opening and closing, so that a slow opening can tell that it is no longer wanted. */
let turn = 0;

function stopStream(stream?: MediaStream): void {
  for (const track of stream?.getTracks() ?? []) track.stop();
}

async function listDevices(): Promise<void> {
  devices.value = (await navigator.mediaDevices.enumerateDevices()).filter(
    ({ kind }) => kind === 'audioinput',
  );
}

export async function openMicrophone(deviceId?: string): Promise<void> {
  closeMicrophone();
  const mine = turn;
  let stream: MediaStream | undefined;
  let context: AudioContext | undefined;
  try {
    if (!isSecureContext) throw new Error('Browsers give the microphone only to pages served over HTTPS.');
    stream = await navigator.mediaDevices.getUserMedia({
      audio: {
        deviceId: deviceId ? { exact: deviceId } : undefined,
        channelCount: { ideal: MOST_CHANNELS },
        // Voice processing mixes the channels down to one.
        echoCancellation: false,
        noiseSuppression: false,
        autoGainControl: false,
      },
    });
    context = new AudioContext({ sampleRate: stream.getAudioTracks()[0].getSettings().sampleRate });
    navigator.mediaDevices.ondevicechange = listDevices;
    await Promise.all([prepareTaps(context), listDevices()]);
    if (mine === turn) {
      microphone.value = new Microphone(context, stream);
      return;
    }
  } catch (error) {
    if (mine === turn) microphoneFailure.value = EXPLANATIONS[(error as Error).name] ?? messageOf(error);
  }
  stopStream(stream);
  context?.close();
}

export function interrupt(cause: string): void {
  closeMicrophone();
  microphoneFailure.value = `${cause} Anything recorded until then is kept below.`;
}

export function closeMicrophone(): void {
  turn++;
  microphone.peek()?.close();
  microphone.value = undefined;
  microphoneFailure.value = undefined;
}

// It is on only while its screen is shown, and goes off before the next one is drawn.
screen.subscribe(closeMicrophone);
