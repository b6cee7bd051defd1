#pragma once

#include <Eigen/Core>
#include <vector>

namespace unbraid {

/// The column for each row that gives the greatest total of finite scores; -1 for rows left over.
std::vector<int> bestAssignment(const Eigen::MatrixXf& scores);

}  // namespace unbraid
