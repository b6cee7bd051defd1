#include "separation/separation.h"

#include "dsp/error.h"
#include "separation/offsets.h"
#include "separation/recovery.h"
#include "separation/review.h"
#include "stages/plots.h"
#include "stages/survey/survey.h"

namespace unbraid {
namespace {

/// As `Problem::sources` wants it.
Task<int> sourcesFor(const Method& method, const Problem& problem, Report& report) {
  const int channels = problem.mix.rows();
  if (problem.has("sources")) {
    const int asked = problem.integer("sources");
    if (method.capacity != Capacity::kSourcePerMicrophone || asked <= channels) co_return asked;
    report.warnings.push_back("Only " + toText(channels) + " channels are independent, so there are " +
                              toText(channels) + " sources, not " + toText(asked) + ".");
  }
  if (method.capacity == Capacity::kSourcePerMicrophone) co_return channels;
  if (method.capacity == Capacity::kCountsSources) co_return 0;
  const Snapshot snapshot = co_await snapshotOf(problem.mix, problem.sampleRate, problem.team);
  const Count count = (co_await surveyOf(snapshot, 0, problem.seed(), problem.team)).count;
  report.countConfidence = count.confidence;
  co_return count.sources;
}

}  // namespace

Task<Separation> learn(Signals mix, double sampleRate, const Request& request, Output output, Team& team) {
  requireFinite(mix);
  Report findings;
  findings.warnings = request.warnings;
  const std::vector<Range> parts = soundingParts(mix, sampleRate);
  Model model;
  model.sampleRate = sampleRate;
  model.conditioning = inspect(mix, parts, sampleRate, findings);
  const Signals conditioned = condition(mix, parts, model.conditioning);

  const bool wantsTracks = output != Output::kNone;
  if (!wantsTracks) mix = {};
  const Framing framing = framingFor(request, conditioned.columns(), sampleRate, wantsTracks);
  Problem problem{conditioned, sampleRate, 0, framing, request.options, team, wantsTracks};
  problem.sources = co_await sourcesFor(request.method, problem, findings);
  Learned learned = co_await request.method.learn(problem);
  auto& [filter, report, images] = learned;
  report.warnings.insert(report.warnings.begin(), findings.warnings.begin(), findings.warnings.end());
  if (findings.countConfidence) report.countConfidence = findings.countConfidence;
  model.filter = std::move(filter);
  if (!images) images = co_await recover(model.filter, conditioned, team);

  const Eigen::MatrixXf power = images->power();
  arrangeTracks(power, model);
  reorderSources(model.order, report);
  shareOffsets(report.gains(), model);
  Tracks tracks;
  if (wantsTracks)
    tracks = co_await renderTracks(model, *images, mix, parts, output == Output::kImages, team);
  reviewTracks(model, power, co_await envelopesOf(model, *images, tracks, conditioned.columns(), team),
               report);
  co_return Separation{std::move(model), std::move(report), std::move(tracks)};
}

Task<Tracks> apply(const Model& model, const Signals& mix, Output output, Team& team) {
  requireFinite(mix);
  const std::vector<Range> parts = soundingParts(mix, model.sampleRate);
  Images images;
  if (!parts.empty())
    images = co_await recover(model.filter, condition(mix, parts, model.conditioning), team);
  co_return co_await renderTracks(model, images, mix, parts, output == Output::kImages, team);
}

}  // namespace unbraid
