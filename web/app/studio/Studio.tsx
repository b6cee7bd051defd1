import { Download, FolderOpen } from 'lucide-preact';
import { Fragment } from 'preact';
import { useEffect } from 'preact/hooks';
import { Compare } from '../compare/Compare.js';
import type { Project } from '../project/project.js';
import { openFiles } from '../project/workspace.js';
import { saveZip } from '../saving/download.js';
import { FormatSelect } from '../saving/FormatSelect.js';
import { Timeline } from '../timeline/Timeline.js';
import { FileButton } from '../ui/controls.js';
import { clock, count, hertz } from '../ui/format.js';
import { Understand } from '../understand/Understand.js';
import { ChannelMenu } from './ChannelMenu.js';
import { Outcome } from './Outcome.js';

export function Studio({ project }: { project: Project }) {
  const { recording, mixture, player } = project;
  const { channelCount, sampleRate, length } = mixture.sound;
  const run = project.run.value;
  useEffect(
    () => () => {
      player.playing.value = false;
    },
    [player],
  );
  const saveAll = () =>
    saveZip(
      recording.name,
      (run?.tracks ?? []).map(({ name, sound }) => ({ name: name.value, sound })),
    );
  return (
    <>
      <div class="heading">
        <div>
          <h1 class="name" title={recording.name}>
            {recording.name}
          </h1>
          <p class="quiet figures">
            {count(channelCount, 'channel')} · {hertz(sampleRate)} · {clock(length / sampleRate)}
          </p>
        </div>
        <div class="row">
          <FileButton multiple onFiles={openFiles}>
            <FolderOpen />
            Open
          </FileButton>
          {recording.reader.channelCount > 2 && <ChannelMenu key={project} project={project} />}
          <FormatSelect />
          <button type="button" class="primary" disabled={!run} onClick={saveAll}>
            <Download />
            Download all
          </button>
        </div>
      </div>
      <Fragment key={project}>
        <Outcome project={project} />
        <Timeline project={project} />
        {channelCount > 1 && <Compare project={project} />}
        {run && <Understand project={project} run={run} />}
      </Fragment>
    </>
  );
}
