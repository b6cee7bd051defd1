#include "stages/filter.h"

#include "dsp/bin_algebra.h"
#include "stages/capsules.h"
#include "stages/clustering.h"
#include "stages/full_rank.h"
#include "stages/sparse_recovery.h"

namespace unbraid {
namespace {

Images recoverByGains(const Filter& filter, const Signals& mix) {
  constexpr int kBlock = 2048;  // samples: every channel's block stays in cache
  Signals sources(filter.sources, mix.columns());
  for (int first = 0; first < mix.columns(); first += kBlock) {
    const int size = std::min(kBlock, mix.columns() - first);
    for (int n = 0; n < sources.rows(); ++n) {
      for (int m = 0; m < mix.rows(); ++m) {
        Eigen::Map<Eigen::ArrayXf>(&sources[n][first], size) +=
            filter.analysis(0)(n, m).real() * Eigen::Map<const Eigen::ArrayXf>(&mix[m][first], size);
      }
    }
  }
  return imagesOf(std::move(sources), filter.synthesis(0).real());
}

Task<SpectralImages> recoverSpectra(const Filter& filter, Spectrogram x, Team& team) {
  switch (filter.recovery) {
    case Recovery::kMask: {
      Weights masks = co_await posteriorsOf(transformed(filter.analysis, x), filter.covariances, team);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    case Recovery::kWiener:
      co_return co_await recoverByWiener(filter, transformed(filter.analysis, std::move(x)), team);
    case Recovery::kShortestPath:
      co_return projectedBack(co_await shortestPaths(filter, x, team), filter.synthesis, filter.sources);
    case Recovery::kBinaryMask: {
      Weights masks = binaryMasks(filter, x);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    case Recovery::kCapsules: {
      Weights masks = co_await capsuleMasks(transformed(filter.analysis, x), filter.covariances,
                                            static_cast<int>(filter.parameters[0]), team);
      co_return masked(std::move(x), std::move(masks), filter.sources);
    }
    default:
      co_return projectedBack(transformed(filter.analysis, std::move(x)), filter.synthesis, filter.sources);
  }
}

}  // namespace

Filter linearFilter(Framing framing, BinMatrices demixing, BinMatrices mixing) {
  return {.recovery = Recovery::kLinear,
          .sources = demixing.height(),
          .complete = demixing.height() == demixing.width(),
          .framing = framing,
          .analysis = std::move(demixing),
          .synthesis = std::move(mixing)};
}

Filter gainsFilter(const Eigen::MatrixXf& demixing, const Eigen::MatrixXf& mixing) {
  const int n = static_cast<int>(demixing.rows()), m = static_cast<int>(demixing.cols());
  Filter filter = linearFilter({}, {1, 1, n, m}, {1, 1, m, n});
  filter.recovery = Recovery::kGains;
  filter.analysis(0) = demixing.cast<Complex>();
  filter.synthesis(0) = mixing.cast<Complex>();
  return filter;
}

Task<Images> recover(const Filter& filter, const Signals& mix, Team& team) {
  if (filter.recovery == Recovery::kGains) co_return recoverByGains(filter, mix);
  const Images images = imagesOf(co_await recoverSpectra(filter, stft(mix, filter.framing), team), filter.framing);
  co_return filter.owners.empty() ? images : grouped(images, filter.owners);
}

}  // namespace unbraid
