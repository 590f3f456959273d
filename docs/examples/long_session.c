/* This detector in plain C suggests a fresh session after a number of prompts. */
#include <canary/plugin.h>
#include <string.h>

static void put(const canary_host_t* host, canary_value_t* value, const char* text) {
  host->set_text(value, text, strlen(text));
}

static void describe(const canary_call_t* call) {
  const canary_host_t* host = call->host;
  canary_value_t* option = host->field(host->field(call->result, "options"), "prompts");
  put(host, host->field(call->result, "name"), "long_session");
  put(host, host->field(call->result, "role"), "detector");
  put(host, host->field(call->result, "help"), "Suggests a fresh session after many prompts.");
  put(host, host->append(host->field(call->result, "events")), "before_prompt");
  put(host, host->field(option, "help"), "Make the suggestion at this prompt.");
  host->set_integer(host->field(option, "default"), 50);
}

static void handle(const canary_call_t* call) {
  const canary_host_t* host = call->host;
  const int64_t count = host->integer(call->state) + 1;
  host->set_integer(call->state, count);
  if (count == host->integer(host->get(call->options, "prompts"))) {
    canary_value_t* finding = host->append(host->field(call->result, "findings"));
    put(host, host->field(finding, "code"), "long_session");
    put(host, host->field(finding, "message"), "This session is long; is it time for /clear?");
  }
}

const canary_plugin_t canary_plugin_entry = {CANARY_ABI_VERSION, sizeof(canary_plugin_t), describe, NULL,
                                             handle};
