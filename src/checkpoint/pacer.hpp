#pragma once

#include <mpi.h>

#include <array>
#include <functional>

#include "base/log.hpp"

namespace strutt::checkpoint {

/// Carries a request to stop between ranks that each work alone, without making any wait for another.
class StopVote {
 public:
  /// Like together(), for work that polls the vote. Collective.
  static void during(MPI_Comm comm, const std::function<void(StopVote&)>& work);

  /// The cause that this rank has heard of, or 0.
  int poll();

 private:
  explicit StopVote(MPI_Comm comm) { MPI_Comm_dup(comm, &comm_); }
  /// Starts a round where none is open, and says whether it has ended.
  bool round(bool busy);

  MPI_Comm comm_ = MPI_COMM_NULL;
  MPI_Request request_ = MPI_REQUEST_NULL;
  std::array<int, 2> ballot_{};  ///< the cause, and whether any rank is busy
  int cause_ = 0;
  Stopwatch since_poll_;
};

/// Says when the ranks of a team take a checkpoint. They compare clocks and requests about twenty times a second, after
/// a number of steps that they have agreed on, so most steps only count.
class Pacer {
 public:
  /// `steps` and `seconds` between checkpoints, or 0 for the default. A rank that is a team by itself has a `vote`.
  Pacer(MPI_Comm team, long steps, double seconds, StopVote* vote)
      : team_(team), steps_(steps), seconds_(seconds), vote_(vote) {}

  /// Collective, as is the next.
  bool due(long steps) {
    since_look_ += steps;
    since_save_ += steps;
    return (since_look_ >= stride_ || counted_out()) && look();
  }
  /// Follows the checkpoint, and throws Interrupted where a request to stop was its reason.
  void go_on();

 private:
  [[nodiscard]] bool counted_out() const { return steps_ > 0 && since_save_ >= steps_; }
  bool look();

  MPI_Comm team_;
  long steps_;
  double seconds_;
  StopVote* vote_;
  long stride_ = 1;
  long since_look_ = 0;
  long since_save_ = 0;
  Stopwatch look_clock_;
  Stopwatch save_clock_;
  double cost_ = 0;  ///< of the last checkpoint, in seconds
  int cause_ = 0;
};

}  // namespace strutt::checkpoint
