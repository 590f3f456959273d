/* Built against the frozen header beside it. It uses every member of version 1, and reports what it saw. */
#include <canary/plugin.h>
#include <string.h>

static const canary_host_t* host;

static void put(canary_value_t* value, const char* text) {
  host->set_text(value, text, strlen(text));
}

static void describe(const canary_call_t* call) {
  host = call->host;
  put(host->field(call->result, "name"), "version_1");
  put(host->field(call->result, "role"), "detector");
  put(host->append(host->field(call->result, "events")), "before_prompt");
  host->set_real(host->field(host->field(host->field(call->result, "options"), "share"), "default"), 0.5);
}

static void prepare(const canary_call_t* call) {
  host->set_bool(host->field(call->result, "ready"), 1);
}

static void handle(const canary_call_t* call) {
  canary_value_t* finding = host->append(host->field(call->result, "findings"));
  canary_value_t* question = host->scratch();
  canary_value_t* seen = host->field(question, "value");
  const canary_text_t key = host->key_at(call->prepared, 0);
  const canary_text_t text = host->text(host->get(call->event, "text"));

  host->set_integer(call->state, host->integer(call->state) + 1);
  put(host->append(seen), "erased");
  host->erase(seen, 0);
  host->copy(host->append(seen), call->state);
  host->set_text(host->append(seen), text.data, text.size);
  host->set_text(host->append(seen), key.data, key.size);
  host->copy(host->append(seen), host->at(call->prepared, 0));
  host->set_real(host->append(seen), host->real(host->get(call->options, "share")));
  host->set_bool(host->append(seen), host->type(host->get(call->session, "id")) == CANARY_TEXT);
  host->set_bool(host->append(seen), host->type(call->earlier) == CANARY_LIST && call->finding == NULL);
  host->set_integer(host->append(seen), (int64_t)host->count(call->prepared));
  host->set_bool(host->append(seen), call->size >= sizeof *call && host->size >= sizeof *host);
  host->set_empty(host->append(seen), CANARY_TABLE);
  host->set_bool(host->field_sized(host->append(seen), "has it", 3),
                 host->contains(host->get_sized(call->event, "text!", 4), "i!", 1));

  put(host->field(finding, "code"), "seen");
  host->copy(host->field(finding, "message"), host->get(host->service("to_json", question), "value"));
}

const canary_plugin_t canary_plugin_entry = {CANARY_ABI_VERSION, sizeof(canary_plugin_t), describe, prepare,
                                             handle};
