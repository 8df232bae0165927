/* What passes between tasks: a header, and then usually records end to end. */
#pragma once

#include "cluster/job.h"

typedef struct HlBlockHeader {
    uint32_t stage;
    uint32_t task;
    uint64_t sequence; /* Rises from each of a task's blocks to the next for that bucket. */
} HlBlockHeader;

static inline HlBlockHeader hl_block_header(HlString block) {
    HlBlockHeader header;
    memcpy(&header, block.data, sizeof header);
    return header;
}

static inline void hl_block_start(const HlJob *job, size_t stage, uint64_t sequence,
                                  HlBuffer *block) {
    HlBlockHeader header = {(uint32_t)stage, job->task ? (uint32_t)job->task->index : 0, sequence};
    hl_buffer_append(block, &header, sizeof header);
}

/* Leaves the buffer empty. */
static inline HlStatus hl_block_emit(const HlJob *job, size_t bucket, HlBuffer *block,
                                     HlError *err) {
    const HlHost *host = hl_job_host(job);
    HlString bytes;
    HL_TRY(hl_buffer_finish(block, &bytes, err));
    block->length = 0;
    return host->cluster->emit(host->context, bucket, bytes, err);
}
