#include "simulation/room.h"

#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "dsp/error.h"
#include "dsp/lanes.h"
#include "dsp/resample.h"
#include "simulation/decay.h"

namespace unbraid {
namespace {

/// Echoes are dropped on a grid this much finer than the samples, which is then filtered once: far cheaper
/// than interpolating each of millions.
constexpr int kFineness = 8;
constexpr int kReach = 16;

/// A source's mirror images along one axis, nearest to the microphone first.
struct Mirrors {
  std::vector<float> squares, gains;  // of the distance; from the walls on the way
};

Mirrors mirrorsAlong(double size, double source, double microphone, double farthest, double reflection) {
  std::vector<std::pair<float, float>> images;
  const int most = static_cast<int>(farthest / size) + 1;
  for (int cell = -most; cell <= most; ++cell) {
    const double distance = cell * size + (cell % 2 == 0 ? source : size - source) - microphone;
    images.emplace_back(distance * distance, std::pow(reflection, std::abs(cell)));
  }
  std::ranges::sort(images);
  images.resize(images.size() + kLanes, {images.back().first, 0});
  Mirrors mirrors;
  for (const auto& [square, gain] : images) mirrors.squares.push_back(square), mirrors.gains.push_back(gain);
  return mirrors;
}

/// Every image but the source itself, by linear interpolation at `cellsPerMetre` of path.
void dropEchoes(const std::array<Mirrors, 3>& mirrors, float farthest, float cellsPerMetre, float* grid) {
  const auto& [x, y, z] = mirrors;
  for (int i = 0; i < x.squares.size(); ++i) {
    int within = static_cast<int>(z.squares.size()) - kLanes;
    for (int j = 0; j < y.squares.size(); ++j) {
      const float square = x.squares[i] + y.squares[j], gain = x.gains[i] * y.gains[j];
      while (within > 0 && square + z.squares[within - 1] > farthest * farthest) --within;
      for (int k = i + j == 0 ? 1 : 0; k < within; k += kLanes) {
        const Lane distance = min(sqrt(square + load(&z.squares[k])), splat(farthest));
        const Lane level = distance < farthest ? gain * load(&z.gains[k]) / distance : splat(0);
        const Lane position = distance * cellsPerMetre;
        const LaneMask cell = __builtin_convertvector(position, LaneMask);
        const Lane later = level * (position - __builtin_convertvector(cell, Lane)), sooner = level - later;
        for (int lane = 0; lane < kLanes; ++lane) {
          grid[cell[lane]] += sooner[lane];
          grid[cell[lane] + 1] += later[lane];
        }
      }
    }
  }
}

/// Echoes all have one sign, so they pile up into a swell below hearing that would outlast the reverberation.
void removeSwell(std::span<float> response, double sampleRate) {
  constexpr double kCutoff = 60;
  const double pole = std::exp(-2 * std::numbers::pi * kCutoff / sampleRate);
  std::array<double, 2> states{};
  for (float& sample : response) {
    double value = sample;
    for (double& state : states) {
      const double scaled = value * (1 + pole) / 2;
      value = scaled + state;
      state = pole * value - scaled;
    }
    sample = static_cast<float>(value);
  }
}

class Echoes {
 public:
  Echoes(const Room& room, double sampleRate, int length)
      : room_(room), sampleRate_(sampleRate), length_(length) {
    for (int i = 0; i < filter_.size(); ++i) {
      filter_[i] = static_cast<float>(taperedSinc(static_cast<double>(i) / kFineness - kReach, kReach));
    }
  }

  /// The response without its direct sound, from `kReach` samples before the origin.
  std::vector<float> operator()(const Eigen::Vector3f& source, const Eigen::Vector3f& microphone,
                                double reflection) const {
    const double farthest = length_ / sampleRate_ * kSoundSpeed;
    std::array<Mirrors, 3> mirrors;
    for (int axis = 0; axis < 3; ++axis) {
      mirrors[axis] = mirrorsAlong(room_.size[axis], source[axis], microphone[axis], farthest, reflection);
    }
    std::vector<float> grid((length_ + 3 * kReach) * kFineness), response(length_ + kReach);
    dropEchoes(mirrors, static_cast<float>(farthest),
               static_cast<float>(kFineness * sampleRate_ / kSoundSpeed), &grid[2 * kReach * kFineness]);
    for (int t = 0; t < response.size(); ++t) {
      const float* cells = &grid[t * kFineness];
      Lane even{}, odd{};
      for (int i = 0; i < filter_.size(); i += 2 * kLanes) {
        even += load(&filter_[i]) * load(cells + i);
        odd += load(&filter_[i + kLanes]) * load(cells + i + kLanes);
      }
      response[t] = sum(even + odd);
    }
    removeSwell(response, sampleRate_);
    return response;
  }

 private:
  const Room& room_;
  double sampleRate_;
  int length_;
  std::array<float, 2 * kReach * kFineness> filter_{};
};

}  // namespace

Task<Responses> roomResponses(const Room& room, const Eigen::MatrixXf& microphones,
                              const Eigen::MatrixXf& sources, double sampleRate, Team& team) {
  constexpr double kMostImages = 5e9, kTolerance = 0.04;
  constexpr int kMostPasses = 4;
  const DirectPaths direct = freeField(microphones, sources, sampleRate);
  if (room.rt60 == 0) co_return responsesOf(direct);
  const double seconds = room.rt60 + direct.delays.maxCoeff() / sampleRate;
  const double images = 4.2 * std::pow(seconds * kSoundSpeed, 3) / room.size.prod();
  if (images * static_cast<double>(direct.gains.size()) > kMostImages) {
    throw Refusal("too-large", "A reverberation of " + toText(room.rt60) +
                                   " s has too many echoes to simulate in a room this small.");
  }
  const int length = static_cast<int>(seconds * sampleRate);
  const Responses dry = responsesOf(direct, length);
  const Echoes echoes(room, sampleRate, length);
  const double predicted = reflectionFor(room);
  double reflection = predicted;
  // The prediction holds for rooms of ordinary shape. In others, the echoes are timed and the walls
  // corrected.
  for (int pass = 1;; ++pass) {
    Responses responses = dry;
    Array2<double> times(dry.taps.rows(), 1);
    co_await team.forEach(
        {times.rows()},
        [&](Range piece) {
          const int path = piece.first;
          const std::vector<float> late = echoes(sources.row(path / dry.microphones),
                                                 microphones.row(path % dry.microphones), reflection);
          times[path][0] = reverberationTime(late) / sampleRate;
          const std::span<float> taps = responses.taps[path].subspan(dry.origin - kReach);
          std::ranges::transform(late, taps, taps.begin(), std::plus());
        },
        responses.taps, times);
    responses.rt60 = std::reduce(times.all().begin(), times.all().end()) / times.rows();
    const double excess = responses.rt60 / room.rt60;
    if (std::abs(excess - 1) < kTolerance || pass == kMostPasses) co_return responses;
    // Bounded, for where echoes are few the gaps between them set the time, and no wall would mend it.
    reflection = std::clamp(std::pow(reflection, excess), std::pow(predicted, 1.6), std::pow(predicted, 0.6));
  }
}

}  // namespace unbraid
