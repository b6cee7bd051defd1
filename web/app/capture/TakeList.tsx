import { useComputed } from '@preact/signals';
import { AudioLines, Circle, Download, Square, Trash2 } from 'lucide-preact';
import { useEffect, useId, useRef } from 'preact/hooks';
import { open } from '../project/workspace.js';
import { FormatSelect } from '../saving/FormatSelect.js';
import { IconButton } from '../ui/controls.js';
import { clock, count, hertz } from '../ui/format.js';
import { Notice } from '../ui/Notice.js';
import { discard, isOpen, runningTake, startTake, type Take, takes } from './takes.js';
import type { Feed } from './tap.js';

/** When the feed goes, by an unplugged device or another screen, the take stops and is kept. */
export function RecordButton({ feed, separated = false }: { feed: Feed; separated?: boolean }) {
  const take = runningTake.value;
  const time = useComputed(() => clock(runningTake.value?.seconds.value ?? 0));
  useEffect(() => () => runningTake.value?.stop(), [feed]);
  return (
    <div class="row recorder">
      <button
        type="button"
        class="large record"
        data-running={Boolean(take)}
        onClick={() => (take ? take.stop() : startTake(feed, separated))}
      >
        {take ? <Square /> : <Circle />}
        {take ? 'Stop recording' : separated ? 'Record the tracks' : 'Start recording'}
      </button>
      <span class="time figures" role="timer">
        {time}
      </span>
    </div>
  );
}

function TakeRow({ take }: { take: Take }) {
  const { name, tape, saved, separated } = take;
  const question = useRef<HTMLDialogElement>(null);
  const title = useId();
  return (
    <li>
      <div>
        <strong>{name}</strong>{' '}
        <span class={saved.value ? 'tag good' : 'tag warning'}>{saved.value ? 'Saved' : 'Not saved'}</span>
        <p class="quiet figures">
          {clock(take.seconds.value, 1)} · {count(tape.channelCount, separated ? 'track' : 'channel')} ·{' '}
          {hertz(tape.sampleRate)}
        </p>
      </div>
      <div class="row">
        {!separated && (
          <button
            type="button"
            class="primary"
            aria-label={`Separate ${name}`}
            onClick={() => open({ name, reader: tape })}
          >
            <AudioLines />
            Separate
          </button>
        )}
        <button type="button" aria-label={`Save ${name}`} onClick={() => take.save()}>
          <Download />
          Save
        </button>
        <IconButton
          icon={Trash2}
          label={`Discard ${name}`}
          onClick={() => (saved.value && !isOpen(take) ? discard(take) : question.current?.showModal())}
        />
      </div>
      <dialog ref={question} aria-labelledby={title}>
        <h2 id={title}>Discard {name}?</h2>
        <p class="quiet">
          {!saved.value && 'It has not been saved, and cannot be brought back. '}
          {isOpen(take) && 'Its separated tracks go with it.'}
        </p>
        <div class="row">
          <button type="button" onClick={() => question.current?.close()}>
            Keep it
          </button>
          <button type="button" class="danger" onClick={() => discard(take)}>
            Discard
          </button>
        </div>
      </dialog>
    </li>
  );
}

export function TakeList() {
  const finished = takes.value.filter(({ recording }) => !recording.value);
  if (finished.length === 0) return null;
  return (
    <section class="card padded" aria-labelledby="takes">
      <div class="heading">
        <h2 id="takes">Takes</h2>
        <FormatSelect />
      </div>
      {finished.map(
        ({ name, failure }) =>
          failure.value && (
            <Notice key={name} kind="error">
              {failure.value}
            </Notice>
          ),
      )}
      <ul class="takes">
        {finished.map((take) => (
          <TakeRow key={take.name} take={take} />
        ))}
      </ul>
    </section>
  );
}
