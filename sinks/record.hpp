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
                        {"client", session.client()},
                        {"model", session.model()},
                        {"branch", session.branch()},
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

// A summary is as severe as `info`.
inline bool wants_summary(canary::View options) {
  return canary::text::is_among(options["min_severity"].text(), "debug info");
}

// It takes a `session_end`. The record quotes nothing.
inline canary::Ref summary_of(canary::typed::Event end, canary::typed::Session session) {
  const canary::View finding = canary::table({{"detector", "canary"},
                                              {"code", "session_summary"},
                                              {"severity", "info"},
                                              {"message", "The session has ended."},
                                              {"fields", end.summary()}});
  return record_of(finding, session);
}
