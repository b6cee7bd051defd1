import { useSignal } from '@preact/signals';
import { Headphones } from 'lucide-preact';
import { useEffect } from 'preact/hooks';
import { createLiveNode, type LiveNode } from 'unbraid';
import { sourceColour } from '../ui/colours.js';
import { indices } from '../ui/format.js';
import { useAsync } from '../ui/hooks.js';
import { Notice } from '../ui/Notice.js';
import { Input } from './Input.js';
import { Meter, useLevels } from './Meter.js';
import { interrupt, type Microphone, openMicrophone } from './microphone.js';
import { RecordButton, TakeList } from './TakeList.js';
import { runningTake } from './takes.js';
import type { Feed } from './tap.js';
import { Waterfall } from './Waterfall.js';

interface Session {
  separator: LiveNode;
  /** A channel for each talker. */
  tracks: Feed;
}

async function startSession({ context, node, channelCount }: Microphone, sources: number): Promise<Session> {
  const separator = await createLiveNode(context, { channelCount, sources });
  const merger = new ChannelMergerNode(context, { numberOfInputs: sources });
  separator.onprocessorerror = () => interrupt('The live separation stopped unexpectedly.');
  node.connect(separator);
  for (const n of indices(sources)) separator.connect(merger, n, n);
  return { separator, tracks: { node: merger, channelCount: sources } };
}

function Talkers({ session: { separator, tracks } }: { session: Session }) {
  const levels = useLevels(tracks);
  const heard = useSignal<number>();
  useEffect(() => {
    if (heard.value === undefined) return;
    const monitor = new GainNode(separator.context);
    separator.connect(monitor, heard.value).connect(separator.context.destination);
    return () => monitor.disconnect();
  }, [heard.value]);
  useEffect(() => () => separator.close(), []);
  return (
    <>
      <ul class="talkers">
        {indices(tracks.channelCount).map((n) => (
          <li key={n} class="track" style={{ '--colour': sourceColour(n) }}>
            <div class="controls">
              <div class="title">
                <strong>Talker {n + 1}</strong>
              </div>
              <div class="row">
                <button
                  type="button"
                  aria-label={`Listen to talker ${n + 1}`}
                  aria-pressed={heard.value === n}
                  onClick={() => {
                    heard.value = heard.value === n ? undefined : n;
                  }}
                >
                  <Headphones />
                  Listen
                </button>
              </div>
              <Meter label={`talker ${n + 1}`} levels={levels} channel={n} />
            </div>
            <Waterfall node={separator} output={n} label={`talker ${n + 1}`} />
          </li>
        ))}
      </ul>
      <RecordButton feed={tracks} separated />
    </>
  );
}

function Desk({ input }: { input: Microphone }) {
  const sources = useSignal(input.channelCount);
  const { value: session, failure } = useAsync(() => startSession(input, sources.value), [sources.value]);
  const retry = (
    <button type="button" onClick={() => openMicrophone(input.deviceId)}>
      Try again
    </button>
  );
  return (
    <>
      {input.channelCount > 2 && (
        <label class="check">
          Talkers
          <select
            value={sources.value}
            disabled={Boolean(runningTake.value)}
            onChange={({ currentTarget }) => {
              sources.value = Number(currentTarget.value);
            }}
          >
            {indices(input.channelCount - 1).map((i) => (
              <option key={i}>{i + 2}</option>
            ))}
          </select>
        </label>
      )}
      {failure && (
        <Notice kind="error" action={retry}>
          {failure}
        </Notice>
      )}
      {session && <Talkers key={session} session={session} />}
    </>
  );
}

export function Live() {
  return (
    <>
      <div class="heading">
        <div>
          <h1>Live</h1>
          <p class="quiet">
            Separates as people talk, with a microphone for each. It takes a few seconds to learn. Listen on
            headphones only: loudspeakers feed back.
          </p>
        </div>
      </div>
      <Input>{(input) => input.channelCount > 1 && <Desk key={input} input={input} />}</Input>
      <TakeList />
    </>
  );
}
