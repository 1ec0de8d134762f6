# Served as v1/openapi.json. The tests hold it to the routes and to real replies.
openapi: 3.0.3
info:
  title: Howdah
  version: "1"
  description: >-
    See, explain and steer the HDFS cache. Callers are identified as by WebHDFS. Fields are only
    ever added, and one that has no value is left out.
servers:
  - url: /howdah
paths:
  /v1/status:
    get:
      summary: What the cache holds. Without offset and limit it lists every node.
      parameters: [$ref: "#/components/parameters/offset", $ref: "#/components/parameters/limit"]
      responses:
        "200": {description: The status, content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/timeline:
    get:
      summary: Hits, misses and estimated task time saved over time, and what became of offers.
      parameters:
        - {name: span, in: query, description: "How far back, up to 24h", schema: {type: string, default: 1h}}
      responses:
        "200": {description: The timeline, content: {application/json: {schema: {$ref: "#/components/schemas/Timeline"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/explain:
    get:
      summary: Where each block of a file or folder is cached, or why not. Only files that the caller can read count.
      parameters:
        - $ref: "#/components/parameters/path"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: A page of blocks, content: {application/json: {schema: {$ref: "#/components/schemas/Explanation"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/top:
    get:
      summary: What has gained most. Without by, the files and the recurring applications, which take the same page.
      parameters:
        - $ref: "#/components/parameters/by"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: With by, a Usage
          content:
            application/json:
              schema:
                anyOf: [$ref: "#/components/schemas/Top", $ref: "#/components/schemas/Usage"]
        default: {$ref: "#/components/responses/Problem"}
  /v1/applications:
    get:
      summary: Recurring applications and their affinities, by name.
      parameters: [$ref: "#/components/parameters/offset", $ref: "#/components/parameters/limit"]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/Applications"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/applications/{id}:
    get:
      summary: What the cache did for one YARN application, also after it has ended.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string, example: application_1700000000000_0001}}
      responses:
        "200": {description: The application, content: {application/json: {schema: {$ref: "#/components/schemas/Run"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/runs:
    get:
      summary: The YARN applications that are remembered, the newest first.
      parameters:
        - {name: filter, in: query, description: "Text in the id, name, user or queue, in any letter case", schema: {type: string}}
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/RunList"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/rules:
    get:
      summary: The policy's rules by path with what they keep, and the holds and keep-outs in force. Others than operators see only their own orders.
      responses:
        "200": {description: Both lists, content: {application/json: {schema: {$ref: "#/components/schemas/Rules"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/report:
    get:
      summary: With by, what has read most from disk. Without, measured runs of recurring applications in mode observe against mode active, by name.
      parameters:
        - $ref: "#/components/parameters/by"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/period"
        - $ref: "#/components/parameters/offset"
        - $ref: "#/components/parameters/limit"
      responses:
        "200":
          description: With by, a Usage
          content:
            application/json:
              schema:
                anyOf: [$ref: "#/components/schemas/Report", $ref: "#/components/schemas/Usage"]
        default: {$ref: "#/components/responses/Problem"}
  /v1/sizing:
    get:
      summary: What other capacities would have gained.
      responses:
        "200": {description: The curve, content: {application/json: {schema: {$ref: "#/components/schemas/Sizing"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/health:
    get:
      summary: Checks the install. It answers while the policy's store is away too. Only the agents are paged.
      parameters: [$ref: "#/components/parameters/offset", $ref: "#/components/parameters/limit"]
      responses:
        "200": {description: The findings and their facts, content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/policy:
    get:
      summary: The policy in force. For operators.
      responses:
        "200":
          description: The policy
          headers: {ETag: {description: Its version, schema: {type: string}}}
          content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}
        default: {$ref: "#/components/responses/Problem"}
    put:
      summary: Replaces the policy. For operators.
      parameters:
        - $ref: "#/components/parameters/dryRun"
        - {name: diff, in: query, description: Answer with the changes as well as the policy, schema: {type: boolean}}
        - {name: If-Match, in: header, description: Answer 412 unless this is the version in force, schema: {type: string}}
      requestBody:
        required: true
        content:
          application/yaml: {schema: {$ref: "#/components/schemas/Policy"}}
          application/json: {schema: {$ref: "#/components/schemas/Policy"}}
      responses:
        "200":
          description: The new policy, spelt out; with diff, a Diff
          headers: {ETag: {description: The new version; a dry run has none, schema: {type: string}}}
          content:
            application/json:
              schema:
                anyOf: [$ref: "#/components/schemas/Policy", $ref: "#/components/schemas/Diff"]
        default: {$ref: "#/components/responses/Problem"}
  /v1/policy/history:
    get:
      summary: The last 50 versions of the policy, the newest first. For operators.
      parameters: [$ref: "#/components/parameters/offset", $ref: "#/components/parameters/limit"]
      responses:
        "200": {description: A page, content: {application/json: {schema: {$ref: "#/components/schemas/History"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/policy/history/{id}:
    get:
      summary: One version of the policy. PUT it to revert. Version 0 is that of a new install. For operators.
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
      responses:
        "200": {description: The policy, content: {application/json: {schema: {$ref: "#/components/schemas/Policy"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/mode:
    post:
      summary: Switches the cluster or one node, and leaves the rest of the policy alone. For operators.
      description: >-
        Mode disabled takes effect even while the policy's store is away, and is stored when that
        returns. A node is either disabled or in the cluster's mode, to which active returns it.
      parameters:
        - {name: mode, in: query, required: true, schema: {$ref: "#/components/schemas/Mode"}}
        - {name: node, in: query, description: A DataNode's host name, schema: {type: string}}
      responses:
        "200": {description: What is in force now, content: {application/json: {schema: {$ref: "#/components/schemas/Switch"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/warm:
    post:
      summary: Caches the files under a path, and holds them for a time. For operators, and for the path's owner within their quota.
      parameters:
        - $ref: "#/components/parameters/path"
        - {name: hold, in: query, description: "Up to 30d; by default the policy's window", schema: {type: string}}
        - $ref: "#/components/parameters/dryRun"
      responses:
        "200": {description: How much is cached so far, content: {application/json: {schema: {$ref: "#/components/schemas/Coverage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/evict:
    post:
      summary: Evicts the files under a path, but for pins and what rules keep. For operators, and for the path's owner.
      parameters:
        - $ref: "#/components/parameters/path"
        - {name: keepOut, in: query, description: "How long to admit none of them, up to 30d", schema: {type: string}}
        - $ref: "#/components/parameters/dryRun"
      responses:
        "200": {description: How much is still cached, content: {application/json: {schema: {$ref: "#/components/schemas/Coverage"}}}}
        default: {$ref: "#/components/responses/Problem"}
  /v1/openapi.json:
    get:
      summary: This document. A standby answers too.
      responses:
        "200": {description: OpenAPI, content: {application/json: {schema: {type: object}}}}
  /metrics:
    get:
      summary: This NameNode's meters. A standby answers too.
      responses:
        "200": {description: Prometheus's text format, content: {text/plain: {schema: {type: string}}}}
components:
  parameters:
    offset: {name: offset, in: query, description: The nextOffset of the page before, schema: {type: integer, minimum: 0, default: 0}}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    path: {name: path, in: query, required: true, description: An absolute HDFS path, schema: {type: string}}
    by: {name: by, in: query, description: What to roll up. A table is a folder with its partitions., schema: {$ref: "#/components/schemas/By"}}
    name: {name: name, in: query, description: "Only this queue or user, or the tables or files under this path", schema: {type: string}}
    period: {name: period, in: query, description: "How far back, up to 7d", schema: {type: string, default: 1d}}
    dryRun: {name: dryRun, in: query, description: Change nothing, schema: {type: boolean}}
  responses:
    Problem:
      description: What is wrong, and the remedy. A standby answers 503, with activeNameNode and a Location header.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
  schemas:
    Problem:
      type: object
      required: [type, title, status, detail]
      properties:
        type: {type: string}
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        activeNameNode: {type: string, description: The active NameNode's base URL}
        errors:
          type: array
          items:
            type: object
            required: [field, line, message]
            properties: {field: {type: string}, line: {type: integer}, message: {type: string}}
    Mode: {type: string, enum: [observe, active, disabled]}
    Total: {type: integer, description: The length of the whole list}
    NextOffset: {type: integer, description: Present if more follow}
    Restricted: {type: boolean, description: "The caller is no operator, and is shown only their own"}
    Strings: {type: array, items: {type: string}}
    Counts: {type: object, additionalProperties: {type: integer}}
    Status:
      type: object
      required: [mode, hitBytes, missBytes, usedBytes, capacityBytes, copies, fillsUnderWay, schedulers, trackedBlocks, disabledNodes, nodes, total]
      properties:
        mode: {$ref: "#/components/schemas/Mode"}
        seconds: {type: integer, description: "Since the NameNode started, which is the time that the counts cover"}
        hitBytes: {type: integer}
        missBytes: {type: integer}
        shortCircuitHits: {type: integer, description: "Opens, whose bytes are unseen and in neither hitBytes nor missBytes"}
        shortCircuitMisses: {type: integer}
        caller: {type: string, description: The user that the request is taken to be from}
        operator: {type: boolean, description: Whether that user is one}
        absentNodes:
          type: array
          description: DataNodes that have stopped, or whose agent has not reported
          items:
            type: object
            required: [host, alive]
            properties: {host: {type: string}, alive: {type: boolean, description: The NameNode has not yet declared it dead}}
        readAhead: {$ref: "#/components/schemas/ReadAhead"}
        usedBytes: {type: integer}
        capacityBytes: {type: integer}
        copies: {type: integer}
        fillsUnderWay: {type: integer}
        schedulers: {type: integer}
        trackedBlocks: {type: integer}
        policyProblem: {type: string, description: "Present if the policy's store cannot be used. Only operators are told why."}
        disabledNodes: {$ref: "#/components/schemas/Strings"}
        nodes: {type: array, items: {$ref: "#/components/schemas/Node"}}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Node:
      type: object
      required: [host, uuid, hitBytes, missBytes, tiers]
      properties:
        host: {type: string}
        uuid: {type: string}
        hitBytes: {type: integer}
        missBytes: {type: integer}
        shortCircuitHits: {type: integer, description: "Opens, not bytes"}
        shortCircuitMisses: {type: integer}
        seekingVolumes: {type: integer, description: Only these are read ahead}
        readAhead: {$ref: "#/components/schemas/ReadAhead"}
        tiers: {type: array, items: {$ref: "#/components/schemas/Tier"}}
    ReadAhead:
      type: object
      description: What is used or late is part of missBytes, and never of hitBytes.
      required: [usedBytes, lateBytes, wastedBytes]
      properties:
        loadedBytes: {type: integer, description: "Read from disks, for planned blocks. Not given for a run."}
        usedBytes: {type: integer, description: Found in memory by its reader}
        lateBytes: {type: integer, description: Its reader came before it was loaded}
        wastedBytes: {type: integer, description: "Loaded, and then never read or evicted first"}
        unseenBytes: {type: integer, description: "Loaded, and then handed to short-circuit readers. Not given for a run."}
    Tier:
      type: object
      required: [tier, capacityBytes, usedBytes, copies]
      properties:
        tier: {type: string}
        capacityBytes: {type: integer}
        usedBytes: {type: integer}
        copies: {type: integer}
        pinnedBytes: {type: integer}
        lentBytes: {type: integer, description: "What other nodes hold in a DRAM tier that lends. It is not in usedBytes."}
        writtenBytes: {type: integer}
        bytesPerSecond: {type: integer, description: 0 until measured}
        diskBytesPerSecond: {type: integer, description: 0 until measured}
        problem: {type: string}
        warning: {type: string, description: What is wrong although the tier still admits}
    Timeline:
      type: object
      required: [taskSecondsSaved, offers, points]
      properties:
        taskSecondsSaved: {type: number, description: "Estimated, since the NameNode started"}
        offers: {$ref: "#/components/schemas/Counts"}
        points:
          type: array
          description: At most 120 intervals, the oldest first
          items:
            type: object
            required: [secondsAgo, seconds, hitBytes, missBytes, taskSecondsSaved]
            properties:
              secondsAgo: {type: number, description: When it ended}
              seconds: {type: number, description: How long it was}
              hitBytes: {type: integer}
              missBytes: {type: integer}
              taskSecondsSaved: {type: number}
    Reason:
      type: string
      enum: [cached, filling, not-active, excluded, staging, kept-out, no-tier, not-read, first-read, not-yet-filled, cached-elsewhere, cached-in-part, short-circuit, evicted, read-too-little, too-large, outranked, held, reserved, over-quota, making-room, untracked]
    Explanation:
      type: object
      required: [path, mode, files, bytes, cachedBlocks, cachedBytes, blocks, total]
      properties:
        path: {type: string}
        mode: {$ref: "#/components/schemas/Mode"}
        files: {type: integer}
        bytes: {type: integer}
        cachedBlocks: {type: integer, description: "Of all pages, those that have a whole copy. It is served only in mode active."}
        cachedBytes: {type: integer, description: "The size of those blocks, and the room that the others' partial copies take"}
        partialBlocks: {type: integer, description: Those that have only a partial copy}
        blocksByReason: {$ref: "#/components/schemas/Counts"}
        blocks: {type: array, items: {$ref: "#/components/schemas/Block"}}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Block:
      type: object
      required: [path, index, blockId, bytes, cached, reason, explanation, copies, reads]
      properties:
        path: {type: string}
        index: {type: integer, description: "Its place in the file, from 0"}
        blockId: {type: integer}
        bytes: {type: integer}
        cachedBytes: {type: integer}
        cached: {type: boolean, description: "Whole or in part, and served"}
        reason: {$ref: "#/components/schemas/Reason"}
        explanation: {type: string}
        remedy: {type: string}
        copies:
          type: array
          items:
            type: object
            required: [host, tier, filled, partial, pinned, warmed]
            properties:
              host: {type: string}
              tier: {type: string}
              bytes: {type: integer, description: "Its block's, or the room that a partial copy takes"}
              filled: {type: boolean}
              partial: {type: boolean}
              pinned: {type: boolean}
              warmed: {type: boolean}
              keptByRule: {type: boolean}
        reads: {type: integer}
        goodness: {type: number}
        bid: {type: number, description: "What it offers for a place. With outrankedBy, what it offered then."}
        idleSeconds: {type: integer}
        lastReader: {type: string, description: A recurring application that the caller may see}
        excludedBy: {type: string, description: "The pattern in the policy's exclude list. For operators."}
        outrankedBy:
          type: object
          description: The copy that it had to replace when it was last read, with its goodness then
          required: [host, tier, goodness]
          properties:
            host: {type: string}
            tier: {type: string}
            goodness: {type: number}
            path: {type: string, description: If the caller can read it}
    Top:
      type: object
      required: [paths, applications, restricted, total]
      properties:
        paths:
          type: array
          items:
            type: object
            required: [path, hitBytes, taskSecondsSaved]
            properties: {path: {type: string}, hitBytes: {type: integer}, taskSecondsSaved: {type: number}}
        applications: {type: array, items: {$ref: "#/components/schemas/Application"}}
        restricted: {$ref: "#/components/schemas/Restricted"}
        total: {type: integer, description: "The length of the longer list. Files beyond this page count even if the caller cannot read them."}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    By: {type: string, enum: [table, queue, user, file]}
    Usage:
      type: object
      required: [by, seconds, rows, restricted, total]
      properties:
        by: {$ref: "#/components/schemas/By"}
        seconds: {type: integer, description: "The time that the rows really cover, up to now"}
        rows: {type: array, items: {$ref: "#/components/schemas/UsageRow"}}
        all: {$ref: "#/components/schemas/UsageRow"}
        incomplete: {type: boolean, description: "There were too many names, so those that read least are missing or too low"}
        restricted: {$ref: "#/components/schemas/Restricted"}
        total: {type: integer, description: "An upper bound, before the last page"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    UsageRow:
      type: object
      description: Short-circuit opens are counted apart, and are in none of the bytes.
      required: [name, hitBytes, missBytes, readAheadBytes, taskSecondsSaved, shortCircuitHits, shortCircuitMisses]
      properties:
        name: {type: string, description: "Empty in all, which has every read, and is given to operators who name nothing"}
        hitBytes: {type: integer, description: The bytes that no disk had to read}
        missBytes: {type: integer}
        readAheadBytes: {type: integer, description: The part of missBytes that was in memory when its reader came}
        taskSecondsSaved: {type: number, description: Estimated}
        shortCircuitHits: {type: integer}
        shortCircuitMisses: {type: integer}
        hitBytesPerSecond: {type: integer, description: "Measured, over the reads that did not stall"}
        missBytesPerSecond: {type: integer}
    RunList:
      type: object
      required: [runs, restricted, total]
      properties:
        runs:
          type: array
          items:
            type: object
            required: [id, name, user, queue, state, hitBytes, missBytes, taskSecondsSaved]
            properties:
              id: {type: string}
              name: {type: string}
              user: {type: string}
              queue: {type: string}
              state: {type: string, enum: [unfinished, succeeded, failed]}
              hitBytes: {type: integer}
              missBytes: {type: integer}
              taskSecondsSaved: {type: number}
              runtimeSeconds: {type: number}
        restricted: {$ref: "#/components/schemas/Restricted"}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Rules:
      type: object
      required: [rules, holds, restricted]
      properties:
        rules:
          type: array
          items:
            type: object
            required: [path, keep, files]
            properties:
              path: {type: string}
              keep: {type: string, enum: [all, newest, written]}
              partitions: {type: integer}
              time: {type: string, description: How long a written file is kept}
              files: {type: integer}
              coverage: {$ref: "#/components/schemas/Coverage"}
              problem: {type: string, description: Why it keeps less than it says}
        holds:
          type: array
          items:
            type: object
            required: [path, kind, user, secondsLeft]
            properties:
              path: {type: string}
              kind: {type: string, enum: [hold, keep-out]}
              user: {type: string}
              secondsLeft: {type: integer}
        restricted: {$ref: "#/components/schemas/Restricted"}
    Applications:
      type: object
      required: [applications, restricted, total]
      properties:
        applications: {type: array, items: {$ref: "#/components/schemas/Application"}}
        restricted: {$ref: "#/components/schemas/Restricted"}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Source: {type: string, enum: [rule, learned, default]}
    Application:
      type: object
      required: [name, affinity, source, timedHits, timedMisses, timedRuns, runs, hitBytes, missBytes, taskSecondsSaved]
      properties:
        name: {type: string, description: "With # for dates, numbers and ids"}
        affinity: {type: number}
        source: {$ref: "#/components/schemas/Source"}
        learned: {type: number}
        learnedLow: {type: number, description: "With learnedHigh, the interval in which the true value probably lies; also given while that is too wide to use"}
        learnedHigh: {type: number}
        learnedFrom: {type: string, enum: [reads, runs]}
        notLearnedBecause: {type: string, enum: [no-reads, too-few-samples, untimed-reads, session, interval-too-wide, unlike-runs]}
        timedHits: {type: integer}
        timedMisses: {type: integer}
        timedRuns: {type: integer}
        runs: {type: integer}
        hitBytes: {type: integer}
        missBytes: {type: integer}
        taskSecondsSaved: {type: number}
    Run:
      type: object
      required: [id, name, user, queue, type, state, affinity, source, hitBytes, missBytes, taskSecondsSaved, missBytesByVerdict, misses, explanation]
      properties:
        id: {type: string}
        name: {type: string}
        user: {type: string}
        queue: {type: string}
        type: {type: string}
        state: {type: string, enum: [unfinished, succeeded, failed], description: One that was killed stays unfinished}
        affinity: {type: number}
        source: {$ref: "#/components/schemas/Source"}
        hitBytes: {type: integer}
        missBytes: {type: integer}
        shortCircuitBytes: {type: integer, description: "The part of the two that is unseen: each block that was opened by short circuit counts whole"}
        readAhead: {$ref: "#/components/schemas/ReadAhead"}
        taskSecondsSaved: {type: number}
        runtimeSeconds: {type: number, description: Once it has ended}
        missBytesByVerdict: {$ref: "#/components/schemas/Counts"}
        misses:
          type: array
          description: The largest first
          items:
            type: object
            required: [reason, bytes, explanation]
            properties:
              reason: {$ref: "#/components/schemas/Reason"}
              bytes: {type: integer}
              explanation: {type: string}
              remedy: {type: string}
        placement:
          type: object
          description: Once it has ended, if it sent hints
          required: [cacheLocalLaunches, replicaLocalLaunches, remoteLaunches, cacheLocalShare, skips, waitedSeconds]
          properties:
            cacheLocalLaunches: {type: integer}
            replicaLocalLaunches: {type: integer}
            remoteLaunches: {type: integer}
            cacheLocalShare: {type: number}
            skips: {type: integer}
            waitedSeconds: {type: number}
        explanation: {type: string}
        remedy: {type: string}
        recurring: {$ref: "#/components/schemas/Application"}
    Report:
      type: object
      required: [applications, restricted, total]
      properties:
        applications:
          type: array
          items:
            type: object
            required: [name]
            properties:
              name: {type: string}
              observe: {$ref: "#/components/schemas/Runs"}
              active: {$ref: "#/components/schemas/Runs"}
              runtimeSavedShare: {type: number, description: With runs in both modes; negative if active is slower}
              diskBytesSavedShare: {type: number}
        restricted: {$ref: "#/components/schemas/Restricted"}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Runs:
      type: object
      description: Means over the successful runs that lay wholly in one mode
      required: [runs, runtimeSeconds, readBytes, diskBytes]
      properties:
        runs: {type: integer}
        runtimeSeconds: {type: number}
        runtimeDeviationSeconds: {type: number, description: "The sample's standard deviation, from two runs"}
        readBytes: {type: integer}
        diskBytes: {type: integer}
    Sizing:
      type: object
      required: [capacityBytes, capacityAssumed, observedSeconds, readBytes, sampleShare, sizes]
      properties:
        capacityBytes: {type: integer}
        capacityAssumed: {type: boolean}
        observedSeconds: {type: integer}
        readBytes: {type: integer}
        sampleShare: {type: number}
        tooLittleData: {type: string, description: "What is lacking, while the predictions cannot be trusted"}
        reachShare: {type: number, description: "Of the bytes that had a copy, those that were read from it. Taken as 1 until measured."}
        readAheadMeasured: {type: boolean, description: False while it is assumed that all which was listed in time is loaded}
        measured:
          type: object
          description: Of the reads in mode active
          required: [readBytes, hitShare, readAheadShare, predictedHitShare]
          properties:
            readBytes: {type: integer}
            hitShare: {type: number}
            readAheadShare: {type: number}
            predictedHitShare: {type: number, description: For the same reads}
        sizes:
          type: array
          items:
            type: object
            required: [factor, capacityBytes, hitShare, hitBytes, taskTimeSavedShare, taskSecondsSaved]
            properties:
              factor: {type: number}
              capacityBytes: {type: integer}
              hitShare: {type: number}
              hitBytes: {type: integer}
              readAheadShare: {type: number, description: Of all bytes; these are no hits}
              taskTimeSavedShare: {type: number}
              taskSecondsSaved: {type: number}
    Health:
      type: object
      required: [healthy, findings, nameNode, lensInstalled, store, schedulers, liveDataNodes, dataNodesWithoutAgent, agents, total]
      properties:
        healthy: {type: boolean, description: No finding is an error}
        findings:
          type: array
          description: The worst first
          items:
            type: object
            required: [severity, check, message, remedy, hosts]
            properties:
              severity: {type: string, enum: [error, warning, note]}
              check: {type: string, enum: [lens, store, mode, agents, tiers, pins, rules, short-circuit, lending, schedulers, versions, keys]}
              message: {type: string}
              remedy: {type: string}
              hosts: {$ref: "#/components/schemas/Strings"}
        nameNode: {$ref: "#/components/schemas/Daemon"}
        lensInstalled: {type: boolean}
        store:
          type: object
          required: [kind, location, unstoredSwitchOffs]
          properties:
            kind: {type: string, enum: [zookeeper, file]}
            location: {type: string}
            policyVersion: {type: integer}
            problem: {type: string, description: Only operators are told the cause}
            unstoredSwitchOffs:
              type: array
              description: Empty for a caller who is no operator
              items:
                type: object
                required: [by, at]
                properties:
                  node: {type: string, description: Absent for the whole cluster}
                  by: {type: string}
                  at: {type: string, format: date-time}
        schedulers: {type: array, items: {$ref: "#/components/schemas/Daemon"}}
        liveDataNodes: {type: integer}
        dataNodesWithoutAgent: {$ref: "#/components/schemas/Strings"}
        agents: {type: array, items: {$ref: "#/components/schemas/Daemon"}}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Daemon:
      type: object
      required: [host, howdahVersion, hadoopVersion, siteProblems]
      properties:
        host: {type: string}
        uuid: {type: string, description: Of an agent's DataNode}
        howdahVersion: {type: string}
        hadoopVersion: {type: string}
        siteProblems: {$ref: "#/components/schemas/Strings"}
        silentSeconds: {type: integer, description: Since an agent's last message}
    Policy:
      type: object
      description: A field that is left out takes its default, but the mode stays as it is
      properties:
        mode: {$ref: "#/components/schemas/Mode"}
        disabledNodes: {$ref: "#/components/schemas/Strings"}
        ranking: {type: string}
        window: {type: string}
        maxCopies: {type: integer}
        affinity: {type: object}
        exclude: {type: array, items: {type: object}}
        cache: {type: array, items: {type: object}}
        quotas: {type: array, items: {type: object}}
        limits: {type: array, items: {type: object}}
        scheduling: {type: object}
        steering: {type: object}
        firstReads: {type: object}
    Diff:
      type: object
      required: [baseVersion, changes, policy]
      properties:
        baseVersion: {type: integer, description: The version compared with; give it as If-Match to apply just these changes}
        policyProblem: {type: string, description: The store does not hold the policy that was compared with}
        changes:
          type: array
          items:
            type: object
            required: [field]
            properties:
              field: {type: string, example: scheduling.maxWait}
              from: {description: Any JSON; absent for an item that is added to a list}
              to: {description: Any JSON; absent for an item that is removed from a list}
        policy: {$ref: "#/components/schemas/Policy"}
    History:
      type: object
      required: [versions, total]
      properties:
        versions:
          type: array
          items:
            type: object
            required: [version, changedBy, changedAt, changedFields]
            properties:
              version: {type: integer}
              changedBy: {type: string}
              changedAt: {type: string, format: date-time}
              changedFields: {$ref: "#/components/schemas/Strings"}
        total: {$ref: "#/components/schemas/Total"}
        nextOffset: {$ref: "#/components/schemas/NextOffset"}
    Switch:
      type: object
      required: [mode, disabledNodes, version, stored]
      properties:
        mode: {$ref: "#/components/schemas/Mode"}
        disabledNodes: {$ref: "#/components/schemas/Strings"}
        version: {type: integer, description: Of the last stored policy that this NameNode has read}
        stored: {type: boolean, description: False if only this NameNode knows of it so far}
        policyProblem: {type: string}
    Coverage:
      type: object
      required: [blocks, bytes, cachedBlocks, cachedBytes, blocksUnderWay]
      properties:
        blocks: {type: integer}
        bytes: {type: integer}
        cachedBlocks: {type: integer}
        cachedBytes: {type: integer}
        blocksUnderWay: {type: integer}
        partialBlocks: {type: integer, description: "Those that have only a partial copy, whose room is in cachedBytes"}
