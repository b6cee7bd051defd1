// Spatial clustering, alignment, then the full-rank model and its Wiener filter.
#include "methods/method.h"
#include "stages/alignment.h"
#include "stages/clustering.h"
#include "stages/full_rank.h"
#include "stages/whitening.h"

namespace unbraid {

Task<Learned> learnFullRank(const Problem& problem) {
  Team& team = problem.team;
  const int dimensions = std::min(problem.mix.rows(), std::clamp(problem.sources, 2, 3));
  Whitened white = whiten(stft(problem.mix, problem.framing));
  team.expect(0.3F);
  Clusters clusters = co_await cluster(
      white.x, dimensions, randomPosteriors(white.x, problem.sources, problem.seed()), 25, false, team);
  permute(alignByGrowing(clusters.posteriors, problem.binHertz(), problem.seed()), clusters.posteriors);
  FullRankModel model = modelFromMasks(white.x, std::move(clusters.posteriors));
  team.expect(kLearningShare);
  co_await refine(white.x, model, problem.has("iterations") ? problem.integer("iterations") : 15, true, team);
  Filter filter{.recovery = Recovery::kWiener,
                .sources = problem.sources,
                .framing = problem.framing,
                .analysis = std::move(white.analysis),
                .synthesis = std::move(white.synthesis),
                .covariances = model.covariances};
  Images images = imagesOf(
      wienerImages(std::move(white.x), std::move(model), filter.synthesis, problem.sources), problem.framing);
  co_return Learned{std::move(filter), {}, std::move(images)};
}

}  // namespace unbraid
