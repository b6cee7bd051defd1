// Independent vector analysis with an auxiliary function. All bins of a source grow loud and soft together,
// so one weight per source and frame steers the demixing of every bin, and no bin needs aligning afterwards.
//
// N. Ono, "Stable and fast update rules for independent vector analysis based on auxiliary function
// technique", WASPAA 2011. With fewer sources than microphones: R. Scheibler and N. Ono, "Independent vector
// analysis with more microphones than sources", WASPAA 2019.
#include "methods/method.h"
#include "stages/demixing/costs.h"
#include "stages/demixing/projection_back.h"

namespace unbraid {
namespace {

/// Sets the weights from each band's energies, and returns the sources' negative log-likelihood per bin.
float weigh(const Array2<Lane>& energies, int bins, bool laplace, std::vector<Lane>& weights) {
  Lane cost = {};
  for (int i = 0; i < weights.size(); ++i) {
    Lane energy = {};
    for (int band = 0; band < energies.rows(); ++band) energy += energies[band][i];
    const Lane power = energy / static_cast<float>(bins) + 1e-7F;
    weights[i] = 1.F / (laplace ? sqrt(power) : power);
    cost += laplace ? 2.F * sqrt(power) : log(power);
  }
  return sum(cost);
}

}  // namespace

Task<Learned> learnAuxIva(const Problem& problem) {
  const int sources = problem.sources, steps = problem.integer("iterations");
  const bool laplace = problem.choice("density") == "laplace";
  Demixing demixing(co_await startFor(stft(problem.mix, problem.framing), sources, problem.team), sources);
  const Spectrogram& y = demixing.outputs();
  const Pieces bands = demixing.bands();
  std::vector<Lane> weights(y.groups() * sources);
  Array2<Lane> energies(bands.pieces(), y.groups() * sources);
  Costs costs(bands, steps);

  problem.team.expect(kLearningShare, steps + 1);
  for (int step = 0; step <= steps; ++step) {  // step 0 only measures the mixture
    const auto work = [&](Range piece) {
      const int band = piece.first;
      std::ranges::fill(energies[band], Lane{});
      demixing.forQuads(band, [&](Range quad) {
        if (step > 0) costs.addGrowth(band, demixing.project(quad, weights.data(), 0));
        demixing.addEnergy(quad, energies[band].data());
      });
    };
    co_await problem.team.forEach({bands.pieces()}, work, energies, costs.sums);
    costs.record(step, weigh(energies, bands.count, laplace, weights) / static_cast<float>(y.frames()));
    if (step < warmUpSteps(steps)) weigh(energies, bands.count, false, weights);
  }

  auto [filter, images] = projectBack(co_await demixing.finish(problem.team), sources, problem.framing);
  co_return Learned{std::move(filter), costs.report(), std::move(images)};
}

}  // namespace unbraid
