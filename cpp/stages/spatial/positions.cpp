#include "stages/spatial/positions.h"

#include <algorithm>
#include <numeric>

#include "dsp/team.h"
#include "stages/envelope.h"

namespace unbraid {
namespace {

constexpr double kShortestSeconds = 15;  // in less, two talkers may well speak only once each

constexpr float kClearlyNearest = 2;  // in power
constexpr double kBlockSeconds =
    0.25;                       // whole syllables, whose vowels and consonants may go to different positions
constexpr float kLoud = 0.25F;  // of the highest level

int nearestMicrophone(const Eigen::MatrixXf& power, int position) {
  int nearest = 0;
  power.row(position).maxCoeff(&nearest);
  return nearest;
}

bool hasOwnMicrophone(const Eigen::MatrixXf& power, int position) {
  return (kClearlyNearest * power.row(position).array() > power.row(position).maxCoeff()).count() == 1;
}

/// From the first loud moment to the last.
Range lifeOf(const std::vector<float>& levels) {
  const float loud = kLoud * std::ranges::max(levels);
  Range life{0, static_cast<int>(levels.size())};
  while (levels[life.first] < loud) ++life.first;
  while (levels[life.last - 1] < loud) --life.last;
  return life;
}

/// While `brief` lives, another talker would be heard by themselves now and then.
bool standsInFor(const std::vector<float>& brief, const std::vector<float>& lasting) {
  const Range life = lifeOf(brief);
  const auto meanwhile = std::span(lasting).subspan(life.first, life.size());
  return std::ranges::max(meanwhile) < kLoud * std::ranges::max(lasting) ||
         riseAndFallTogether(std::span(brief).subspan(life.first, life.size()), meanwhile);
}

}  // namespace

std::vector<int> talkersAt(const Images& positions, int count, int length, double sampleRate) {
  std::vector<int> talkers(count);
  std::iota(talkers.begin(), talkers.end(), 0);
  if (length < kShortestSeconds * sampleRate) return talkers;
  const Eigen::MatrixXf power = positions.power();
  const auto envelopeAt = [&](int position, int microphone) {
    std::vector<float> samples(length);
    positions.render(position, position + 1, microphone, samples);
    return envelopeOf(samples, std::max(1, static_cast<int>(kBlockSeconds * sampleRate)));
  };
  const auto sameTalker = [&](int p, int q) {
    const int microphone = nearestMicrophone(power, p);
    if (nearestMicrophone(power, q) != microphone ||
        !(hasOwnMicrophone(power, p) || hasOwnMicrophone(power, q)))
      return false;
    const std::vector<float> a = envelopeAt(p, microphone), b = envelopeAt(q, microphone);
    return lifeOf(a).size() < lifeOf(b).size() ? standsInFor(a, b) : standsInFor(b, a);
  };
  for (int p = 0, found = 0; p < count; ++p) {
    int same = 0;
    while (same < p && !sameTalker(p, same)) ++same;
    talkers[p] = same < p ? talkers[same] : found++;
  }
  return talkers;
}

}  // namespace unbraid
