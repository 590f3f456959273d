#include "drivers/plugins.hpp"

#include "config/catalogue.hpp"
#include "drivers/workspace.hpp"
#include "model/abi.hpp"
#include "util/fields.hpp"
#include "worker/supervisor.hpp"

namespace canary {
namespace {

constexpr os::Milliseconds time_limit = 60'000;

void describe(const Value& /*request*/, const worker::Parent& parent) {
  const Workspace workspace(load_config(), Wiring::Scope::every_table, parent.crashes);
  std::vector<std::string> files = installed_plugins();
  const size_t named = files.size();
  for (const Instance& instance : workspace.wiring().instances()) {
    if (std::ranges::find(files, instance.file) == files.end()) files.push_back(instance.file);
  }

  PluginList list;
  for (size_t i = 0; i < files.size(); ++i) {
    const std::string& file = files[i];
    if (parent.crashes.contains(file)) {
      list.problems.push_back(text::format("{} {}; mend or remove it", file, parent.crashes.at(file)));
      continue;
    }
    try {
      const worker::RunningPlugin running(file);
      Value& about = list.plugins.push(load_plugin(file).about);
      about.field("type") = i < named ? type_name(file) : file;
      about.field("path") = file;
      for (const auto& [language, texts] : load_plugin(file).about["messages"])
        about.field("messages").field(language) = table_in(texts);
      about.field("codes") = table_in(load_plugin(file).about["codes"]);
    } catch (const std::runtime_error& error) {
      list.problems.emplace_back(error.what());
    }
  }
  parent.answer(to_value(list));
}

void prepare(const Value& request, const worker::Parent& parent) {
  const std::string& type = request["type"].text();
  if (parent.crashes.contains(type))
    return parent.answer(Value::table({{"error", type + " " + parent.crashes.at(type)}}));
  Facts facts;
  facts.home = paths::home();
  const Value session = to_abi(facts);
  Value state;
  Value result;
  try {
    const worker::RunningPlugin running(type);
    const Plugin& plugin = load_plugin(find_plugin(type, ""));
    result = call_plugin(plugin, &canary_plugin_t::prepare,
                         {.options = &request["options"], .session = &session}, state);
  } catch (const std::runtime_error& error) {
    result.add("error", error.what());
  }
  parent.answer(result);
}

}  // namespace

const worker::Job describe_job{.name = "describe", .run = describe};
const worker::Job prepare_job{.name = "prepare", .run = prepare};

PluginList describe_plugins() {
  return from_value<PluginList>(worker::run(describe_job, {}, {.deadline = os::Deadline(time_limit)}));
}

Value prepare_detector(const std::string& type, const Value& options) {
  Value result = worker::run(prepare_job, Value::table({{"type", type}, {"options", options}}),
                             {.deadline = os::Deadline(time_limit), .call_limit = time_limit});
  if (result["error"].is_text()) throw std::runtime_error(result["error"].text());
  return result;
}

}  // namespace canary
