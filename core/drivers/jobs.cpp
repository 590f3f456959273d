// Every job that a worker can run is listed here.
#include "drivers/jobs.hpp"

#include "drivers/asking.hpp"
#include "drivers/follow.hpp"
#include "drivers/gaps.hpp"
#include "drivers/hook.hpp"
#include "drivers/inspect.hpp"
#include "drivers/notify.hpp"
#include "drivers/plugins.hpp"
#include "drivers/rules.hpp"
#include "drivers/scan/scan.hpp"
#include "drivers/send_event.hpp"
#include "drivers/status_command.hpp"
#include "drivers/test.hpp"
#include "engine/delivery.hpp"
#include "plugins/mirror.hpp"

namespace canary {

void serve_job() {
  worker::serve(std::array{&hook_job, &follow_job, &scan_job, &test_job, &inspect_job, &notify_job, &gaps_job,
                           &describe_job, &prepare_job, &send_event_job, &status_command_job, &slow_sink_job,
                           &mirror_job, &rules_job, &answer_job});
}

}  // namespace canary
