// Independent low-rank matrix analysis: independent vector analysis in which a source's variance may differ
// from bin to bin, as the sum of a few spectra that come and go. That follows harmonics and formants.
//
// D. Kitamura, N. Ono, H. Sawada, H. Kameoka and H. Saruwatari, "Determined blind source separation unifying
// independent vector analysis and nonnegative matrix factorization", IEEE/ACM TASLP 24(9), 2016.
#include "methods/method.h"
#include "stages/demixing/costs.h"
#include "stages/demixing/nmf.h"
#include "stages/demixing/projection_back.h"

namespace unbraid {
namespace {

/// The cost of a point is |y|² / v + log v, and `weights` are 1 / v.
void findSlopes(const Demixing& demixing, int bin, int sources, const Lane* weights, Lane* slopes) {
  const Spectrogram& y = demixing.outputs();
  const int outputs = y.layers(), size = y.groups() * sources;
  for (int n = 0; n < sources; ++n) {
    const Lane noise = splat(demixing.noise(bin, n));
    const ComplexLane* from = y.at(bin) + n;
    for (int i = n; i < size; i += sources, from += outputs) {
      const Lane weight = weights[i];
      slopes[2 * i] = (norm(*from) + noise) * weight * weight;
      slopes[2 * i + 1] = weight;
    }
  }
}

}  // namespace

Task<Learned> learnIlrma(const Problem& problem) {
  const int sources = problem.sources, steps = problem.integer("iterations");
  Demixing demixing(co_await startFor(stft(problem.mix, problem.framing), sources, problem.team), sources);
  const int frames = demixing.outputs().frames();
  const Pieces bands = demixing.bands();
  Nmf nmf(demixing.outputs(), bands, sources, problem.integer("components"), problem.seed());
  Weights weights(kLanes, frames, sources), slopes(kLanes, frames, 2 * sources);
  Costs costs(bands, steps);

  problem.team.expect(kLearningShare, steps + 1);
  for (int step = 0; step <= steps; ++step) {  // step 0 only fits the model to the mixture
    const auto work = [&](Range piece) {
      const int band = piece.first;
      demixing.forQuads(band, [&](Range quad) {
        nmf.model(quad, weights);
        costs.addCost(band, invertVariances(weights.slice(0, quad.size()), weights.at(0)) / frames);
        if (step > 0) costs.addGrowth(band, demixing.project(quad, weights.at(0), weights.columns()));
        for (int b = 0; b < quad.size(); ++b) {
          findSlopes(demixing, quad.first + b, sources, weights.at(b), slopes.at(b));
        }
        nmf.learn(quad, slopes, step >= warmUpSteps(steps));
      });
    };
    co_await problem.team.forEach({bands.pieces()}, work, nmf.votes, costs.sums);
    nmf.updateActivations();
    costs.record(step);
  }

  auto [filter, images] = projectBack(co_await demixing.finish(problem.team), sources, problem.framing);
  co_return Learned{std::move(filter), costs.report(), std::move(images)};
}

}  // namespace unbraid
