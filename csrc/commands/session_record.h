/* All of a session that binding or running a statement can depend on, for a cluster's tasks. */
#pragma once

#include "base/recording.h"
#include "commands/statement.h"
#include "hivelite_cluster.h"

/* Once the statement is bound. What cannot be recorded is the baggage. */
HlStatus hl_statement_record(HlStatement *statement, uint64_t scanned_size, HlRecording *recording,
                             HlBaggage *baggage, HlError *err);

/* A task's session, and then its statement. Both borrow from the recording. */
HlStatus hl_session_replay(HlSession *session, const HlRecording *recording, HlError *err);
void hl_statement_replay(HlStatement *statement, const HlRecording *recording);
