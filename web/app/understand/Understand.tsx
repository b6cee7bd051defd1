import type { Project } from '../project/project.js';
import type { Run } from '../project/run.js';
import { Channels } from './Channels.js';
import { Alignment, Convergence, Histogram, Scatter, type Subject } from './figures.js';
import { Sparsity } from './Sparsity.js';

export function Understand({ project, run }: { project: Project; run: Run }) {
  const subject: Subject = {
    findings: run.findings,
    legend: run.sources.map(({ name, colour }) => [name.value, colour]),
  };
  return (
    <section class="card padded" aria-labelledby="understand">
      <div class="heading">
        <div>
          <h2 id="understand">Understand</h2>
          <p class="quiet">What {run.findings.method} found. Each method has pictures of its own.</p>
        </div>
      </div>
      <div class="plots">
        <Scatter {...subject} />
        {!run.findings.learned.points && <Channels project={project} run={run} legend={subject.legend} />}
        <Histogram {...subject} />
        <Alignment {...subject} />
        <Convergence {...subject} />

        <Sparsity run={run} />
      </div>
    </section>
  );
}
