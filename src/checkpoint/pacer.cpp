#include "checkpoint/pacer.hpp"

#include <algorithm>

#include "checkpoint/stop.hpp"
#include "linalg/parallel.hpp"

namespace strutt::checkpoint {
namespace {

constexpr double look_seconds = 0.05;
constexpr double default_seconds = 60;
constexpr double longest_default_seconds = 600;
constexpr double largest_default_share = 0.02;

/// Steps may turn slower all at once, as when they are cut.
constexpr long longest_stride = 1024;

}  // namespace

void StopVote::during(MPI_Comm comm, const std::function<void(StopVote&)>& work) {
  StopVote vote(comm);
  std::exception_ptr error;
  try {
    work(vote);
  } catch (...) {
    error = std::current_exception();
  }
  const StopHold hold;
  // All ranks see the same rounds, so all leave after the first in which none was busy.
  for (bool ended = false; !ended;) {
    ended = vote.round(false) && vote.ballot_[1] == 0;
    if (!ended) std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
  MPI_Comm_free(&vote.comm_);
  together(comm, [&] {
    if (error) std::rethrow_exception(error);
  });
}

bool StopVote::round(bool busy) {
  if (request_ == MPI_REQUEST_NULL) {
    ballot_ = {stop_cause(), busy ? 1 : 0};
    MPI_Iallreduce(MPI_IN_PLACE, ballot_.data(), 2, MPI_INT, MPI_MAX, comm_, &request_);
  }
  int ended = 0;
  MPI_Test(&request_, &ended, MPI_STATUS_IGNORE);
  if (ended != 0) cause_ = std::max(cause_, ballot_[0]);
  return ended != 0;
}

int StopVote::poll() {
  if (since_poll_.seconds() > look_seconds / 4) {
    since_poll_ = {};
    round(true);
  }
  return cause_;
}

bool Pacer::look() {
  const int heard = vote_ != nullptr ? vote_->poll() : 0;
  std::array<double, 4> seen{static_cast<double>(std::max(stop_cause(), heard)), look_clock_.seconds(),
                             save_clock_.seconds(), cost_};
  if (size_of(team_) > 1) MPI_Allreduce(MPI_IN_PLACE, seen.data(), 4, MPI_DOUBLE, MPI_MAX, team_);
  const auto [cause, looked, saved, cost] = seen;
  const double fitting = static_cast<double>(since_look_) * look_seconds / std::max(looked, 1e-9);
  stride_ = static_cast<long>(std::clamp(fitting, 1.0, static_cast<double>(std::min(2 * stride_, longest_stride))));
  since_look_ = 0;
  look_clock_ = {};
  cause_ = static_cast<int>(cause);
  return cause_ != 0 || counted_out() ||
         saved >= (seconds_ > 0 ? seconds_
                                : std::clamp(cost / largest_default_share, default_seconds, longest_default_seconds));
}

void Pacer::go_on() {
  if (cause_ != 0) interrupt(cause_);
  cost_ = look_clock_.seconds();
  since_save_ = 0;
  look_clock_ = save_clock_ = {};
}

}  // namespace strutt::checkpoint
