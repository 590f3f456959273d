// This is the C++ SDK, which wraps plugin.h. docs/sdk.md teaches it, and the headers below list every call.
//
// Derive a class from canary::Detector or canary::Sink, and name it in CANARY_PLUGIN.
// The SDK makes a new object for every call, so keep whatever it must remember in a canary::State.
#pragma once

#include <canary/plugin.h>

#include <canary/sdk/entry.hpp>
#include <canary/sdk/failures.hpp>
#include <canary/sdk/fit.hpp>
#include <canary/sdk/glob.hpp>
#include <canary/sdk/handoff.hpp>
#include <canary/sdk/parsed.hpp>
#include <canary/sdk/pathname.hpp>
#include <canary/sdk/requests.hpp>
#include <canary/sdk/roles.hpp>
#include <canary/sdk/runs.hpp>
#include <canary/sdk/services.hpp>
#include <canary/sdk/state.hpp>
#include <canary/sdk/story.hpp>
#include <canary/sdk/tables.hpp>
#include <canary/sdk/text.hpp>
#include <canary/sdk/values.hpp>
#include <canary/sdk/words.hpp>
