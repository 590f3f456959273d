/* This detector in plain C99 counts prompts. */
#include <canary/plugin.h>
#include <stdio.h>
#include <string.h>

static void set(const canary_call_t* call, canary_value_t* value, const char* text) {
  call->host->set_text(value, text, strlen(text));
}

static void describe(const canary_call_t* call) {
  const canary_host_t* host = call->host;
  set(call, host->field(call->result, "name"), "counter");
  set(call, host->field(call->result, "role"), "detector");
  set(call, host->append(host->field(call->result, "events")), "before_prompt");
}

static void handle(const canary_call_t* call) {
  const canary_host_t* host = call->host;
  canary_value_t* finding = host->append(host->field(call->result, "findings"));
  char message[32];
  host->set_integer(call->state, host->integer(call->state) + 1);
  snprintf(message, sizeof message, "prompt %d", (int)host->integer(call->state));
  set(call, host->field(finding, "code"), "counted");
  set(call, host->field(finding, "message"), message);
}

const canary_plugin_t canary_plugin_entry = {CANARY_ABI_VERSION, sizeof(canary_plugin_t), describe, NULL,
                                             handle};
