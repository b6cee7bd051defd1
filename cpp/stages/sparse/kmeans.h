// Weighted k-means, on four points at a time.
#pragma once

#include <Eigen/Core>

#include "dsp/array.h"
#include "dsp/lanes.h"
#include "dsp/random.h"
#include "dsp/team.h"

namespace unbraid {

enum class Distance : std::uint8_t {
  kEuclidean,  // squared; a centre is the mean of its points
  kCityBlock,  // a centre is their median
  kAngle,      // 1 − |cᴴx|², on unit vectors with real and imaginary parts in turn; a centre is their axis
};

struct Points {
  Array2<Lane> values;        // [group][dimension]
  std::vector<Lane> weights;  // [group]; zero in the padding
};

struct Partition {
  Eigen::MatrixXf centres;  // a column each
  std::vector<LaneMask> labels{};
  std::vector<Lane> distances{};  // to the nearest centre
  float cost = 0;                 // their weighted sum
};

/// Moves the centres for `steps` steps, or until they rest.
Partition kMeans(const Points& points, Distance distance, Eigen::MatrixXf centres, int steps);

/// The best of several runs, each from points far apart (Arthur and Vassilvitskii, 2007).
Partition kMeans(const Points& points, Distance distance, int clusters, int steps, int starts,
                 Random& random);

/// The same for many points: the runs are dealt out to the team.
Task<Partition> bestKMeans(const Points& points, Distance distance, int clusters, int steps, int starts,
                           std::uint32_t seed, Team& team);

/// Takes the weight from the share `outliers` of the points that lie furthest from their centres.
void dropOutliers(Points& points, const Partition& partition, float outliers);

}  // namespace unbraid
