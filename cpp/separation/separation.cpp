#include "separation/separation.h"

#include "dsp/error.h"

namespace unbraid {
namespace {

int sourcesFor(const Request& request, int channels, Report& report) {
  if (!request.options.contains("sources")) return channels;
  const int asked = static_cast<int>(std::get<double>(request.options.at("sources")));
  if (request.method.capacity == Capacity::kAnySources || asked <= channels) return asked;
  report.warnings.push_back("Only " + toText(channels) + " channels are independent, so there are " +
                            toText(channels) + " sources, not " + toText(asked) + ".");
  return channels;
}

}  // namespace

Task<Separation> learn(const Signals& mix, double sampleRate, const Request& request, Output output,
                       Team& team) {
  requireFinite(mix);
  Report findings;
  findings.warnings = request.warnings;
  const std::vector<Range> parts = soundingParts(mix, sampleRate);
  Model model;
  model.sampleRate = sampleRate;
  model.conditioning = inspect(mix, parts, sampleRate, findings);
  const Signals conditioned = condition(mix, parts, model.conditioning);

  const Problem problem{conditioned,
                        sampleRate,
                        sourcesFor(request, conditioned.rows(), findings),
                        framingFor(request, conditioned.columns(), sampleRate),
                        request.options,
                        team};
  Learned learned = co_await request.method.learn(problem);
  Report& report = learned.report;
  report.warnings.insert(report.warnings.begin(), findings.warnings.begin(), findings.warnings.end());
  model.filter = std::move(learned.filter);
  if (!learned.images) learned.images = co_await recover(model.filter, conditioned, team);
  arrangeTracks(*learned.images, model);

  Tracks tracks;
  if (output != Output::kNone) {
    tracks = co_await renderTracks(model, *learned.images, mix, parts, output == Output::kImages, team);
  }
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
