// Decides from the signal how the sources were mixed and how many there are, and fits the simplest model that
// holds.
#include "dsp/error.h"
#include "methods/fullrank.h"
#include "stages/demixing/gain_demixing.h"
#include "stages/plots.h"
#include "stages/spatial/positions.h"
#include "stages/survey/survey.h"

namespace unbraid {
namespace {

constexpr int kSurveyLoops = 42;
constexpr int kCrowd = 5;
constexpr float kSureOfCrowd = 0.9F;

std::string sourcesText(int count) { return count == 1 ? "one source" : toText(count) + " sources"; }

Task<Learned> invertGains(const Problem& problem, Framing fallback) {
  const Framing framing = problem.has("windowSize") || problem.has("hopSize") ? problem.framing : fallback;
  const int steps = problem.has("iterations") ? problem.integer("iterations") : 16 + problem.sources;
  problem.team.expect(kLearningShare, steps);
  Learned learned{co_await demixGains(problem.mix, framing,
                                      std::max(framing.binAt(8000, problem.sampleRate), 4), problem.sources,
                                      steps, problem.team)};
  plotMixing(learned.filter.synthesis(0).real(), learned.report);
  learned.report.explanation = "The channels differ by gains alone, so one matrix separates ";
  co_return learned;
}

Task<Learned> filterAlongPaths(const Problem& problem, const Survey& survey) {
  const Foresight foresight{.paths = {survey.paths.begin(), survey.paths.begin() + problem.sources},
                            .pathNoise = survey.pathNoise};
  Learned learned = co_await learnFullRankWith(problem, foresight);
  Eigen::MatrixXf gains(problem.mix.rows(), problem.sources), delays = gains;
  for (int n = 0; n < problem.sources; ++n)
    gains.col(n) = survey.paths[n].gains, delays.col(n) = survey.paths[n].delays;
  if (survey.mixing == Mixing::kGains) {
    plotMixing(gains, learned.report);
    learned.report.explanation = "The channels differ by gains alone";
  } else {
    learned.report.learned = {{"mixingMatrix", gains}, {"delays", delays}};
    learned.report.explanation = "The channels differ by gains and delays, with no echo";
  }
  learned.report.explanation += ", so a Wiener filter along sharp directions separates ";
  co_return learned;
}

void joinPositions(const Problem& problem, Learned& learned) {
  const std::vector<int> talkers =
      talkersAt(learned.images.value(), problem.sources, problem.mix.columns(), problem.sampleRate);
  const int count = std::ranges::max(talkers) + 1;
  if (count == problem.sources) return;
  learned.filter.sources = count;
  learned.filter.owners = talkers;
  learned.images = grouped(learned.images.value(), talkers);
  // These are of positions, not of talkers.
  for (const char* table : {"alignment", "alignmentHertz"}) learned.report.learned.erase(table);
}

Task<Learned> modelRoom(const Problem& problem, const Survey& survey) {
  // A user who asks for more sources than were counted may mean the noise as one of them.
  const Foresight foresight{.noise = survey.noisy && problem.sources <= survey.count.sources &&
                                     problem.sources < kMaxSources};
  Learned learned = co_await learnFullRankWith(problem, foresight);
  if (!problem.has("sources")) {
    joinPositions(problem, learned);
    if (survey.count.sources >= kCrowd && survey.count.confidence < kSureOfCrowd) {
      learned.report.warnings.emplace_back(
          "So many sources at once are hard to count: there may be more or fewer, and the tracks may be "
          "poor.");
    }
  }
  learned.report.explanation = foresight.noise
                                   ? "The sound has the echoes of a room, and steady noise that goes to the "
                                     "residual, so a model of the room separates "
                                   : "The sound has the echoes of a room, so a model of the room separates ";
  co_return learned;
}

Task<Learned> learnBySurvey(const Problem& problem, const Survey& survey, Framing framing) {
  if (survey.mixing == Mixing::kGains && problem.sources <= problem.mix.rows())
    return invertGains(problem, framing);
  return survey.paths.empty() ? modelRoom(problem, survey) : filterAlongPaths(problem, survey);
}

}  // namespace

Task<Learned> learnAuto(const Problem& given) {
  Problem problem = given;
  problem.options["alignment"] = "growing";
  std::optional<Snapshot> snapshot = co_await snapshotOf(problem.mix, problem.sampleRate, problem.team);
  problem.team.expect(0.2F, kSurveyLoops);
  const Survey survey = co_await surveyOf(*snapshot, problem.sources, problem.seed(), problem.team);
  const Framing framing = snapshot->framing;
  snapshot.reset();
  if (given.sources == 0) problem.sources = survey.count.sources;

  Learned learned = co_await learnBySurvey(problem, survey, framing);
  learned.report.explanation += sourcesText(learned.filter.sources) + ".";
  if (survey.mixing == Mixing::kGains && survey.count.sources == 1) {
    learned.report.warnings.emplace_back(
        "The channels seem to carry one signal at different levels, as in a mono recording; voices within it "
        "cannot be told apart.");
  }
  if (given.sources == 0) learned.report.countConfidence = survey.count.confidence;
  if (given.sources > survey.count.sources) {
    learned.report.warnings.push_back("The recording seems to hold only " +
                                      sourcesText(survey.count.sources) + ", so some of the " +
                                      toText(given.sources) + " tracks may share one.");
  }
  co_return learned;
}

}  // namespace unbraid
