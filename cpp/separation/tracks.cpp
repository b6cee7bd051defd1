#include "separation/tracks.h"

#include <algorithm>
#include <numeric>

namespace unbraid {
namespace {

/// Adds `sign` times the sources [first, last), as `channel` heard them, and `offset` to `track`.
void addChannel(const Model& model, const Images& images, Range sources, int channel,
                const std::vector<Range>& parts, float sign, float offset, std::span<float> track) {
  std::vector<float> joined(lengthOf(parts));
  for (int k = 0; k < model.conditioning.kept.size() && !joined.empty(); ++k) {
    const float gain = sign * model.conditioning.expansion(channel, k);
    if (gain == 0) continue;
    images.render(sources.first, sources.last, k, joined);
    const float* from = joined.data();
    for (const Range part : parts) {
      Eigen::Map<Eigen::ArrayXf>(&track[part.first], part.size()) +=
          gain * Eigen::Map<const Eigen::ArrayXf>(from, part.size()) + sign * offset;
      from += part.size();
    }
    offset = 0;
  }
}

}  // namespace

void arrangeTracks(const Eigen::MatrixXf& power, Model& model) {
  const Conditioning& conditioning = model.conditioning;
  const int sources = model.filter.sources;
  // Channels are levelled, so this is the microphone where the source stands out most, whatever its gain.
  std::vector<int> best(sources);
  for (int n = 0; n < sources; ++n) power.row(n).maxCoeff(&best[n]);
  model.order.resize(sources);
  std::iota(model.order.begin(), model.order.end(), 0);
  std::ranges::stable_sort(model.order, {}, [&](int n) { return std::pair(best[n], -power(n, best[n])); });
  for (const int n : model.order) model.microphones.push_back(conditioning.kept[best[n]]);
}

Task<Tracks> renderTracks(const Model& model, const Images& images, const Signals& mix,
                          const std::vector<Range>& parts, bool allChannels, Team& team) {
  const int sources = model.filter.sources, width = allChannels ? mix.rows() : 1;
  Tracks tracks{{sources * width, mix.columns()}, model.leavesResidual ? mix : Signals()};
  const auto renderSource = [&](Range row) {
    const int track = row.first / width, n = model.order[track];
    const int channel = allChannels ? row.first % width : model.microphones[track];
    addChannel(model, images, {n, n + 1}, channel, parts, 1, model.offsets(track, channel),
               tracks.sources[row.first]);
  };
  const auto subtractSources = [&](Range row) {
    const int channel = row.first;
    addChannel(model, images, {0, sources}, channel, parts, -1, model.offsets.col(channel).sum(),
               tracks.residual[channel]);
  };
  team.expect(1);
  co_await team.forEach({tracks.sources.rows()}, renderSource, tracks.sources);
  co_await team.forEach({tracks.residual.rows()}, subtractSources, tracks.residual);
  co_return tracks;
}

}  // namespace unbraid
