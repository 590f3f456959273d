// A record is a finding as other programs receive it. docs/configuration.md lists its keys.
#pragma once

#include <canary/sdk.hpp>

inline canary::Ref record_of(canary::typed::Finding finding, canary::typed::Session session) {
  using canary::typed::name_of;
  return canary::table({{"version", 1},
                        {"time", session.now()},
                        {"session", session.id()},
                        {"agent", session.agent()},
                        {"project", session.project()},
                        {"tokens", session.tokens()},
                        {"detector", finding.detector()},
                        {"code", finding.code()},
                        {"topic", finding.topic()},
                        {"severity", name_of(finding.severity())},
                        {"message", finding.message()},
                        {"fields", finding.fields()},
                        {"audience", name_of(finding.audience())},
                        {"action", name_of(finding.action())}});
}
