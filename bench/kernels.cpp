// Times the hot loops in WebAssembly, against the fastest that the machine multiplies and adds four floats.
// An operation is one multiplication, addition, division or root that the equations call for, on one lane
// group; loads and stores count for nothing.
#include <chrono>
#include <cstdio>

#include "dsp/bin_algebra.h"
#include "dsp/dots.h"
#include "dsp/fft.h"
#include "dsp/random.h"
#include "stages/demixing/demixing.h"
#include "stages/ica/scores.h"
#include "stages/spatial/clustering.h"
#include "stages/spatial/full_rank.h"

namespace unbraid {
namespace {

constexpr int kBins = 256, kFrames = 320, kSteps = 10;
constexpr double kGroups = kBins * groupsOf(kFrames);

/// Operations per nanosecond, at best; the first runs wait for V8's optimising compiler.
double paceOf(double operations, const std::function<void()>& work) {
  using Clock = std::chrono::steady_clock;
  double best = 0;
  for (const auto end = Clock::now() + std::chrono::milliseconds(500); Clock::now() < end;) {
    const auto start = Clock::now();
    work();
    best =
        std::max(best, operations / std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  return best;
}

/// Chains that do not wait for each other, and touch no memory.
[[gnu::noinline]] void multiplyAndAdd(int rounds, std::array<Lane, 14>& chains) {
  std::array<Lane, 14> x = chains;
  for (; rounds > 0; --rounds) {
    for (int i = 0; i < 6; ++i) x[i] = x[i] * x[12] * x[12];
    for (int i = 6; i < 12; ++i) x[i] = x[i] + x[13] + x[13];
  }
  chains = x;
}

double peakPace() {
  constexpr int kRounds = 100000;
  std::array<Lane, 14> chains;
  chains.fill(splat(1));
  return paceOf(24 * kRounds, [&] { multiplyAndAdd(kRounds, chains); });
}

void report(const char* kernel, int channels, double operations, const std::function<void()>& work) {
  static const double peak = peakPace();
  const double pace = paceOf(operations, work);
  std::printf("| %s | %d | %.1f | %.0f %% |\n", kernel, channels, kLanes * pace, 100 * pace / peak);
}

Spectrogram noise(int channels) {
  Random random(1);
  const auto draw = [&] { return Lane{random.normal(), random.normal(), random.normal(), random.normal()}; };
  Spectrogram x(kBins, kFrames, channels);
  for (ComplexLane& point : x.all()) point = {draw(), draw()};
  return x;
}

void timeTransform() {
  constexpr int kSize = 2048, kTimes = 20;
  RealFft fft(kSize);
  const std::vector<Lane> samples(kSize, splat(1));
  std::vector<ComplexLane> bins(kSize / 2 + 1);
  report("KissFFT, 2048 points", 1, kTimes * 2.5 * kSize * std::log2(kSize), [&] {
    for (int i = 0; i < kTimes; ++i) fft.forward(samples, bins);
  });
}

/// With as many sources as channels.
void timeKernels(int m) {
  const Spectrogram x = noise(m);
  const double outer = 3 * m * m, dot = 2 * m * m, times = 8 * m * m - 2 * m;

  Demixing demixing(startFromMicrophones(x), m);
  const std::vector<Lane> weights(x.groups() * m, splat(1));
  report("Iterative projection", m, kGroups * (outer + m * dot + times), [&] {
    for (int f = 0; f < kBins; f += kLanes) demixing.project({f, f + kLanes}, weights.data(), 0);
  });

  const Weights masks = randomPosteriors(kBins, kFrames, m, 1);
  const Schedule schedule{.steps = kSteps};
  const int dimensions = std::min(m, 3);
  report("Spatial clustering", m, kSteps * kGroups * m * (4 * dimensions * dimensions + dimensions + 6),
         [&] { runAlone([&](Team& team) { return cluster(x, dimensions, masks, schedule, team); }); });

  const BinMatrices start = runAlone([&](Team& team) { return covariancesFromMasks(x, masks, m, team); });
  const Effort effort{kSteps, true, kBins};
  const double inverse = 4 * m * m * m - 5 * m * m + 2 * m, smoothing = 3 * 7 + 3;
  report("Full-rank model", m, kSteps * kGroups * (5 * m * dot + inverse + times + outer + m * smoothing),
         [&] {
           FullRankModel model = modelFromMasks(x, masks, start, m);
           runAlone([&](Team& team) { return refine(x, model, effort, team); });
         });

  const WhiteSamples white{{40000, m, splat(0.5F)}, {}, {}};
  const Eigen::MatrixXf rows = Eigen::MatrixXf::Identity(m, m);
  report("FastICA's means", m, white.z.rows() * m * (4 * m + 20),
         [&] { runAlone([&](Team& team) { return scoreMeans(white, rows, Score::kTanh, team); }); });
}

}  // namespace
}  // namespace unbraid

int main() {  // NOLINT(bugprone-exception-escape)
  std::printf("Peak: %.1f Gflop/s\n\n", unbraid::kLanes * unbraid::peakPace());
  std::puts("| Kernel | Channels | Gflop/s | Of the peak |\n|---|---|---|---|");
  unbraid::timeTransform();
  for (const int channels : {2, 3, 4, 8}) unbraid::timeKernels(channels);
}
