/* This plugin is built for an ABI that this host does not know. */
#include <canary/plugin.h>

const canary_plugin_t canary_plugin_entry = {99, sizeof(canary_plugin_t), NULL, NULL, NULL};
