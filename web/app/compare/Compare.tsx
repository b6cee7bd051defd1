import { useSignal } from '@preact/signals';
import { Download, SlidersHorizontal } from 'lucide-preact';
import { useRef } from 'preact/hooks';
import type { Project } from '../project/project.js';
import { Notice } from '../ui/Notice.js';
import { TaskStatus } from '../ui/TaskStatus.js';
import { MethodPicker } from './MethodPicker.js';
import { References } from './References.js';
import { RunTable } from './RunTable.js';
import { saveCsv, saveJson } from './report.js';

export function Compare({ project }: { project: Project }) {
  /** Unset until first wanted; after that the picker is only hidden, and keeps its settings. */
  const picking = useSignal<boolean>();
  const toggle = useRef<HTMLButtonElement>(null);
  const runs = project.runs.value;
  const warnings = new Set(
    runs.flatMap(
      ({ scores, findings }) => scores.value?.warnings.map((text) => `${findings.method}: ${text}`) ?? [],
    ),
  );
  const fold = () => {
    picking.value = false;
    toggle.current?.focus();
  };
  return (
    <section class="card padded" aria-labelledby="compare">
      <div class="heading">
        <div>
          <h2 id="compare">Compare</h2>
          <p class="quiet">Run other methods on this recording, and pick one to put it on the timeline.</p>
        </div>
        <div class="row">
          {Object.entries({ CSV: saveCsv, JSON: saveJson }).map(([format, save]) => (
            <button
              key={format}
              type="button"
              aria-label={`Export ${format}`}
              disabled={runs.length === 0}
              onClick={() => save(project)}
            >
              <Download />
              {format}
            </button>
          ))}
          <button
            ref={toggle}
            type="button"
            aria-expanded={Boolean(picking.value)}
            onClick={() => {
              picking.value = !picking.value;
            }}
          >
            <SlidersHorizontal />
            Methods and options
          </button>
        </div>
      </div>
      {picking.value !== undefined && (
        <div hidden={!picking.value}>
          <MethodPicker project={project} onRun={fold} />
        </div>
      )}
      <TaskStatus task={project.comparing} />
      {project.refusals.value.map((refusal) => (
        <Notice key={refusal} kind="error">
          {refusal}
        </Notice>
      ))}
      {runs.length > 0 && <RunTable project={project} />}
      {project.scoring.failure.value && <TaskStatus task={project.scoring} />}
      {[...warnings].map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <References project={project} />
    </section>
  );
}
