/* The plugin ABI: plain C99, one exported symbol. docs/plugin-abi.md lists the keys of every value.
 *
 * All data crosses as values (the shapes of JSON) that the host owns, so nothing is allocated or freed
 * across the boundary. The ABI grows by new keys, new services and new members at the end of a struct;
 * check `size` before you use a member that is younger than the hosts you support.
 *
 * Every pointer and text that the host hands out is valid until the plugin's function returns, or until
 * the plugin overwrites or erases that value. No exception or longjmp may leave a plugin's function.
 * The host makes one call at a time, and only that call's thread may use the host. */
#ifndef CANARY_PLUGIN_H
#define CANARY_PLUGIN_H

/* NOLINTBEGIN(modernize-*,performance-enum-size): this file is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define CANARY_ABI_VERSION 1
#define CANARY_EXPORT __attribute__((visibility("default")))

typedef struct canary_value canary_value_t;

/* UTF-8. Text from the host also ends in a NUL, which `size` does not count. */
typedef struct canary_text {
  const char* data;
  size_t size;
} canary_text_t;

enum { CANARY_NULL, CANARY_BOOL, CANARY_INTEGER, CANARY_REAL, CANARY_TEXT, CANARY_LIST, CANARY_TABLE };

typedef struct canary_host {
  uint32_t abi_version;
  uint32_t size;

  /* Reading never fails: NULL, a missing key or another type gives NULL, 0 or "". */
  int (*type)(const canary_value_t* value);
  int64_t (*integer)(const canary_value_t* value); /* a bool reads as 0 or 1 */
  double (*real)(const canary_value_t* value);
  canary_text_t (*text)(const canary_value_t* value);
  size_t (*count)(const canary_value_t* list_or_table);
  const canary_value_t* (*at)(const canary_value_t* list_or_table, size_t index);
  canary_text_t (*key_at)(const canary_value_t* table, size_t index);
  const canary_value_t* (*get)(const canary_value_t* table, const char* key);

  /* Writing copies its arguments, and turns the target (never NULL) into the type that is needed. */
  canary_value_t* (*scratch)(void); /* a new null value, for building arguments */
  canary_value_t* (*field)(canary_value_t* table, const char* key); /* added as null if missing */
  canary_value_t* (*append)(canary_value_t* list);
  void (*erase)(canary_value_t* list_or_table, size_t index);
  void (*set_empty)(canary_value_t* value, int type); /* an empty list or table; else null */
  void (*set_bool)(canary_value_t* value, int flag);
  void (*set_integer)(canary_value_t* value, int64_t number);
  void (*set_real)(canary_value_t* value, double number);
  void (*set_text)(canary_value_t* value, const char* data, size_t size);
  void (*copy)(canary_value_t* to, const canary_value_t* from);

  /* Patterns, files, programs and phrases, asked for by name. Gives a table with `value` or `error`,
   * or NULL if this host has no such service. */
  const canary_value_t* (*service)(const char* name, const canary_value_t* arguments);

  /* As `get` and `field`, and quicker. The key needs no NUL. */
  const canary_value_t* (*get_sized)(const canary_value_t* table, const char* key, size_t size);
  canary_value_t* (*field_sized)(canary_value_t* table, const char* key, size_t size);
  /* Whether a text has this part. For a long text it can be much quicker than a search of `text`. */
  int (*contains)(const canary_value_t* text, const char* part, size_t size);
} canary_host_t;

/* An input that does not apply to a call is NULL. */
typedef struct canary_call {
  uint32_t abi_version;
  uint32_t size;
  const canary_host_t* host;
  const canary_value_t* options;  /* checked, with defaults filled in */
  const canary_value_t* session;  /* facts about the session */
  const canary_value_t* prepared; /* what `prepare` put in its result */
  const canary_value_t* event;
  const canary_value_t* earlier; /* a detector: what those before it found in this event */
  const canary_value_t* finding; /* a sink: what to deliver; NULL for an event that it asked for */
  canary_value_t* state;         /* never NULL; null at first, then stored per session, agent and instance */
  canary_value_t* result;        /* never NULL; a text under `error` fails the call */
} canary_call_t;

typedef struct canary_plugin {
  uint32_t abi_version;
  uint32_t size;
  /* Required. Puts the name, role, events and options into the result. Called once, after loading. */
  void (*describe)(const canary_call_t* call);
  /* Optional and idempotent; may be called any number of times before `handle`. A detector does its I/O
   * here, and writes nothing if `session.read_only`. A sink fails here if its backend is missing. */
  void (*prepare)(const canary_call_t* call);
  /* Required. A detector must be pure: the host may throw a call's outcome away and repeat it. */
  void (*handle)(const canary_call_t* call);
} canary_plugin_t;

/* The one symbol that a plugin defines. */
CANARY_EXPORT extern const canary_plugin_t canary_plugin_entry;

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,performance-enum-size) */

#endif
