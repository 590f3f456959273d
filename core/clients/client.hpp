// A client is an agent program, such as Claude Code. This interface translates between its formats and
// canary's types. It decides nothing: that is left to core/session, which is the same for every client.
#pragma once

#include <canary/sdk/fields.hpp>
#include "config/catalogue.hpp"
#include "model/facts.hpp"
#include "model/prompt_cache.hpp"
#include "model/record.hpp"

namespace canary {

class Installer;

// The model's turn is over. The reply may not be in the transcript yet.
struct Stop {
  std::optional<std::string> last_block;  // A client that cannot be trusted with the reply gives none.
  bool sent_back = false;                 // Another Stop hook asked for this reply.

  CANARY_FIELDS(last_block, sent_back)
};

// What the answer to a hook can do.
struct Abilities {
  bool tell_user = false;
  bool tell_model = false;  // This must not make the model run again.
  bool tell_model_when_refusing = false;
  bool tell_terminal = false;
  bool guide_summary = false;   // Text for the model goes into the prompt that writes a compaction's summary.
  bool watch_file = false;      // The client then runs a hook whenever that file changes.
  std::vector<Action> actions;  // It can carry out one of these. An earlier one wins.
  size_t text_limit =
      10'000;  // Beyond this, Claude Code shows only a preview. The others are held to it too.
};

// One run of a hook.
struct HookRequest {
  std::string event_name;  // This is the client's own name for the hook.
  std::string session_id;
  std::string agent;       // It is "" outside a subagent.
  std::string transcript;  // This is the agent's own file.
  std::string cwd;
  std::string turn_id;  // It is "" if the client has none.
  std::string model;
  int64_t context_size = 0;
  int64_t process = 0;                 // This is the client's process id, or 0.
  bool headless = false;               // A program reads the replies, and not a person.
  bool headless_is_guess = false;      // If an earlier hook has seen a person, that holds.
  bool has_instruction_files = false;  // The agent is known to get what instruction_files() finds.
  bool may_have_instruction_files =
      false;  // It gets them unless it was told not to, which only a transcript shows.

  std::optional<Event> moment;
  std::vector<Event> further_moments;  // A call that writes several files has a moment for each.
  std::optional<Stop> stop;
  bool compacted = false;              // A compaction has just ended.
  std::optional<std::string> command;  // The person has typed /canary with these words.
  std::optional<std::string> pin;      // The person has typed the plugin's own pin command with these words.
  std::optional<std::string> changed_file;  // The hook runs only because this watched file has changed.
  Abilities can;

  // It gives null unless the hook is that moment.
  template <class Kind>
  const Kind* as() const {
    return moment ? moment->as<Kind>() : nullptr;
  }
};

// It holds up the prompt, the call or the end of the turn.
struct Objection {
  Action action = Action::none;
  std::string reason;
};

struct Answer {
  std::string user = {};
  std::string model = {};
  std::string terminal = {};  // These are escape sequences.
  std::string watched_file = {};
  Objection objection = {};
  bool has_person = false;  // Someone is known to be there, who can answer a question.
};

// The client is about to show some lines of a reply, and lets a hook change them.
struct DisplayRequest {
  std::string session_id;
  std::string cwd;
  std::string lines;
  bool ends_message = false;
};

// One run of the status line.
struct StatusRequest {
  std::string session_id;  // It is "" if the client names none.
  std::string model;
  int64_t context_size = 0;
  bool has_context = false;
  int64_t tokens = 0;    // It is 0 if unknown, as after a compaction.
  int64_t percent = -1;  // This is the client's own figure.
  int64_t reset_at = 0;  // The usage limit resets then, in milliseconds since 1970.
  PromptCache cache;
  int64_t mark = 0;  // It changes when anything but the clocks does.
};

// It turns the lines of one transcript into records, in order, and drops what the client wrote twice.
class Decoder {
 public:
  virtual ~Decoder() = default;

  // It gives nothing for a line that cannot be read, and then its state has not changed.
  virtual std::optional<Line> decode(std::string_view text) = 0;

  // The result is stored with the session, and comes back in Client::decoder().
  virtual Value save() const = 0;
};

struct TranscriptFolder {
  std::string path;
  int depth;  // The transcripts are this many folders further down.
};

// What a session has shown about its context window.
struct WindowEvidence {
  std::string model;
  bool model_is_reported = false;  // The name came from a hook, and not from the transcript.
  int64_t reported_size = 0;
  int64_t peak = 0;          // This is the largest reading with this model, under the present settings.
  int64_t earlier_peak = 0;  // This one is from before they changed. It shows only what the model can hold.

  int64_t outlived = 0;  // The context has grown well beyond this reading without a compaction.

  bool operator==(const WindowEvidence&) const = default;
};

// Only a process that the session has started has the session's variables.
enum class Asker : uint8_t { session, outside };

// Only Claude Code has a hook for the screen, and a status line that runs a command.
struct Screen {
  // It is asked about every payload, so it must be quick to give nothing.
  std::optional<DisplayRequest> (*read_display)(std::string_view payload);
  std::string (*write_display)(const std::string& lines);
  StatusRequest (*read_status)(const Value& payload);
  // It tells whether the mod may answer the command in its request. If not, a hook does, or the user's own
  // file.
  bool (*mod_may_answer)(const Value& request);
};

struct Client {
  std::string_view name;            // It is the NAME of `--client NAME`, and is stored with each session.
  std::string_view resume_command;  // With a session's id after it, this reopens that session.
  std::string_view shell_tool = "Bash";  // Hooks have this name for the tool that runs a command.
  // canary's messages name commands as Claude Code does. Each pair has the client's own word for one.
  std::span<const Spelling> spellings = {};

  // It gives nothing for another program's payload, or for a hook that canary has no use for.
  std::optional<HookRequest> (*read_hook)(const Value& payload);
  std::string (*write_answer)(const HookRequest& request, const Answer& answer);
  const Screen* screen = nullptr;

  std::vector<TranscriptFolder> (*transcript_folders)();
  // It gives the session's id, if the file with this first record is one of this client's main transcripts.
  // It gives "" for another of its transcripts. The record is null while the first line is not whole.
  std::optional<std::string> (*identify)(const std::string& path, const Value& first);
  // One file can hold several agents. The saved state is that of `agent`, and is null at first.
  std::unique_ptr<Decoder> (*decoder)(const std::string& agent, const Value& saved);
  ToolCall (*describe_call)(std::string tool, Value input, const std::string& folder);
  // It tells whether the client keeps this file for itself, in a place other than Claude Code's home folder.
  bool (*is_own_file)(const std::string& path);
  const char* session_variable;  // It names the session whose shell runs this command.

  // It gives the files that the model got in a session that began at `started`. A time of 0 means now.
  std::vector<Instructions> (*instruction_files)(const std::string& project, int64_t started);

  // The first reads what the client's settings say about the window. That is stored with the session, and
  // comes back in the second. `configured` is the `window` of canary.toml, or 0.
  Value (*window_settings)(const std::string& project);
  Window (*window)(const WindowEvidence& evidence, const Value& settings, int64_t configured);
  // It gives nothing while the `known` settings still hold, and then it has read no file.
  std::optional<Value> (*changed_window_settings)(const std::string& project, const Value& known,
                                                  Asker asker);
  std::string_view process_names =
      {};  // If a hook is not told the client's process, it has one of these words in its name.
  // It tells whether the client says that it has gone on since this time. No hook tells that a call was
  // allowed.
  bool (*is_busy_since)(int64_t process, int64_t time) = [](int64_t, int64_t) { return false; };

  bool reports_window = false;  // Each session states its window before its first reading.

  // It tells whether this process's session pays by the token, and so has no usage limit that resets.
  bool (*pays_by_token)() = [] { return true; };
  const Installer& (*installer)();
};

}  // namespace canary
