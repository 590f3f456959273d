#include "worker/supervisor.hpp"

#include <stdexcept>

#include "util/fields.hpp"
#include "util/json.hpp"
#include "util/pathname.hpp"
#include "worker/protocol.hpp"

namespace canary::worker {
namespace {

constexpr os::Milliseconds look_interval = 20;
constexpr uint64_t call_memory = uint64_t{256} << 20U;

os::WorkerProcess start(const Job& job, const Order& order, bool may_fork) {
  // The variable lets tests run the hook as it runs on a system without fork.
  if (may_fork && !pathname::on_windows && os::variable("CANARY_NO_FORK").empty())
    return os::WorkerProcess::fork([&](const os::ParentLink& link) { carry_out(job, order, link); });
  return os::WorkerProcess::start({os::own_program(), "worker"}, to_json(to_value(order)));
}

// One worker, from its start to its answer or its end.
class Supervision {
 public:
  Supervision(const Job& job, const Value& request, const Crashes& crashes, const Terms& terms)
      : job_(job),
        terms_(terms),
        process_(start(job,
                       {std::string(job.name), request, crashes, std::max(terms.deadline.left(), 0) + 1000},
                       terms.may_fork)) {}

  std::variant<Value, Crash> see_through() {
    while (receive() && !answer_) {
      if (const std::string limit = broken_limit(); !limit.empty()) {
        process_.kill();
        return crash(limit);
      }
    }
    if (answer_) {
      if (!job_.goes_on) process_.wait();
      return std::move(*answer_);
    }
    process_.kill();
    const std::string end = process_.wait();
    return crash(!error_.empty() ? "failed: " + error_ : end.empty() ? "ended the process" : end);
  }

 private:
  SharedPage& page() const { return *static_cast<SharedPage*>(process_.page()); }

  // It gives false once the worker can send no more.
  bool receive() {
    size_t searched = unread_.size();
    const bool open =
        process_.receive(unread_, std::min<os::Milliseconds>(terms_.deadline.left(), look_interval));
    for (size_t end = 0; (end = unread_.find('\n', searched)) != std::string::npos; searched = 0) {
      Value message = parse_json(std::string_view(unread_).substr(0, end)).value_or(Value());
      unread_.erase(0, end + 1);
      const std::string key = message.size() == 1 ? message.member(0).key : "";
      if (key == "progress") terms_.on_progress(static_cast<uint64_t>(message[key].integer()));
      if (key == "error") error_ = message[key].text();
      if (key == "answer") answer_.emplace(std::move(message.field(key)));
    }
    return open;
  }

  // A memory limit set in the kernel would also bind the programs that a plugin runs, and macOS ignores it.
  std::string broken_limit() {
    const uint64_t call = page().call;
    if (std::exchange(call_, call) != call) {
      call_began_ = os::uptime();
      memory_before_call_ = process_.memory_in_use();
    }
    const os::Milliseconds call_limit = (page().minds_time ? 2 : 1) * terms_.call_limit;
    if (terms_.deadline.passed() || (call != 0 && os::uptime() - call_began_ > call_limit))
      return "did not finish in time";
    if (call != 0 && process_.memory_in_use() > memory_before_call_ + call_memory)
      return "took more than 256 MB of memory";
    return "";
  }

  Crash crash(const std::string& how) const {
    page().plugin.back() = '\0';
    return {page().call != 0 ? page().plugin.data() : "", how};
  }

  const Job& job_;
  const Terms& terms_;
  os::WorkerProcess process_;
  std::string unread_;
  std::optional<Value> answer_;
  std::string error_;
  uint64_t call_ = 0;
  os::Milliseconds call_began_ = 0;  // This is when the call was first seen.
  uint64_t memory_before_call_ = 0;
};

}  // namespace

std::variant<Value, Crash> run_once(const Job& job, const Value& request, const Terms& terms) {
  return Supervision(job, request, {}, terms).see_through();
}

Value run(const Job& job, const Value& request, const Terms& terms) {
  for (Crashes crashes;;) {
    // The limit shrinks with the time left, so that several plugins that hang still leave time to answer.
    Terms now = terms;
    now.call_limit = std::min<os::Milliseconds>(terms.call_limit, terms.deadline.left() / 3);
    auto outcome = Supervision(job, request, crashes, now).see_through();
    if (auto* answer = std::get_if<Value>(&outcome)) return std::move(*answer);

    const auto& [plugin, how] = std::get<Crash>(outcome);
    if (plugin.empty() || terms.deadline.passed() || !crashes.emplace(plugin, how).second)
      throw std::runtime_error((plugin.empty() ? "the worker" : plugin) + " " + how);
  }
}

}  // namespace canary::worker
