openapi: 3.1.0
info:
  title: Loadline
  version: "1"
  description: >-
    Sends commands to a dataset, and reads its tables and its state. Any node answers any call. An unknown
    parameter is an error. Later releases may add fields and enumerated values, so clients should pass over them.
  license: {name: Apache-2.0, identifier: Apache-2.0}
servers:
  - url: /
# A node needs a token, unless it has allowAnonymous. `loadline token` prints one.
# A POST needs a write token, except that of /v1/sql.
security:
  - {}
  - token: []

paths:
  /v1/commands:
    post:
      operationId: submitCommand
      summary: Sends a command, and may wait for its outcome. A bad command gets 200 and a FAILED outcome.
      parameters:
        - $ref: "#/components/parameters/outcomeWait"
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
      responses:
        "200": {$ref: "#/components/responses/Outcome"}
        "202":
          description: The command is stored and will run. Poll for its id.
          content: {application/json: {schema: {$ref: "#/components/schemas/Pending"}}}
        default: {$ref: "#/components/responses/Problem"}
    get:
      operationId: findOutcome
      summary: An outcome, for ids that a path cannot carry.
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}, example: eod-1}
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200": {$ref: "#/components/responses/Outcome"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/commands/{id}:
    get:
      operationId: getOutcome
      summary: The outcome of an id or a position. Until there is one, a 404 with the command's state.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200": {$ref: "#/components/responses/Outcome"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/commands/{id}/cancel:
    post:
      operationId: cancelCommand
      summary: Fails the running or waiting command with this id or position. 409 if it has ended otherwise.
      parameters:
        - {name: id, in: path, required: true, schema: {type: string}}
        - {name: wait, in: query, description: How long to wait for it to stop., schema: {type: string, default: 10s}}
      responses:
        "200": {$ref: "#/components/responses/Outcome"}
        "202":
          description: The cancellation is stored, and the command has no outcome yet.
          content: {application/json: {schema: {$ref: "#/components/schemas/Unanswered"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/cancel:
    post:
      operationId: cancelByParameter
      summary: Cancels a command, for ids that a path cannot carry.
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}, example: eod-1}
        - {name: wait, in: query, description: How long to wait for it to stop., schema: {type: string, default: 10s}}
      responses:
        "200": {$ref: "#/components/responses/Outcome"}
        "202":
          description: The cancellation is stored, and the command has no outcome yet.
          content: {application/json: {schema: {$ref: "#/components/schemas/Unanswered"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/batches:
    post:
      operationId: submitBatch
      summary: Sends up to 1,000 commands, which run in order, each in its own transaction.
      parameters:
        - $ref: "#/components/parameters/outcomeWait"
      requestBody:
        required: true
        description: One command a line.
        content: {application/x-ndjson: {schema: {$ref: "#/components/schemas/Command"}}}
      responses:
        "200":
          description: One answer a line, in order.
          content:
            application/x-ndjson:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Outcome"
                  - $ref: "#/components/schemas/Pending"
                  - $ref: "#/components/schemas/Problem"
        default: {$ref: "#/components/responses/Problem"}

  /v1/history:
    get:
      operationId: listHistory
      summary: Past outcomes, newest first. Each filter that is given must match, with any of its values.
      parameters:
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
        - {name: cursor, in: query, description: The `next` of the page before., schema: {type: string}}
        - {name: since, in: query, schema: {type: string, format: date-time}}
        - {name: until, in: query, schema: {type: string, format: date-time}}
        - {name: status, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Status"}}}
        - {name: operation, in: query, schema: {type: array, items: {$ref: "#/components/schemas/Operation"}}}
        - {name: topic, in: query, schema: {$ref: "#/components/schemas/Names"}}
        - {name: table, in: query, schema: {$ref: "#/components/schemas/Names"}}
        - {name: scope, in: query, description: Terms such as `Day=2026-01-05`., schema: {$ref: "#/components/schemas/Names"}}
        - {name: actor, in: query, schema: {$ref: "#/components/schemas/Names"}}
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: A page.
          content:
            application/json:
              schema:
                type: object
                required: [history, next]
                properties:
                  history: {type: array, items: {$ref: "#/components/schemas/Outcome"}}
                  next: {type: [string, "null"]}
                  trimmedBefore: {type: string, format: date-time, description: "On the last page, if older outcomes have gone."}
        default: {$ref: "#/components/responses/Problem"}

  /v1/failures:
    get:
      operationId: listFailures
      summary: Failed commands that no later one has mended, newest first.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: Up to 100 of the last 30 days.
          content:
            application/json:
              schema:
                type: object
                required: [failures, since, complete]
                properties:
                  failures: {type: array, items: {$ref: "#/components/schemas/Outcome"}}
                  since: {type: string, format: date-time, description: Older failures are not known.}
                  complete: {type: boolean, description: False while newer outcomes have yet to be read. Ask again.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/rejects:
    get:
      operationId: getRejects
      summary: The bad rows of the command with this id or position.
      parameters:
        - {name: id, in: query, required: true, schema: {type: string}}
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: A line for each.
          content: {text/csv: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/sent:
    get:
      operationId: getSentCommand
      summary: A command as it was sent, while the command stream has it.
      parameters:
        - {name: position, in: query, required: true, schema: {type: string}, example: "0:41"}
      responses:
        "200":
          description: The record's value.
          content: {application/json: {schema: {$ref: "#/components/schemas/Command"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/dataset:
    get:
      operationId: getDataset
      summary: How topics, tables and triggers connect.
      responses:
        "200":
          description: The dataset, as this node has it.
          content:
            application/json:
              schema:
                type: object
                required: [name, segments, tables, topics, triggers]
                properties:
                  name: {type: string}
                  segments: {type: integer}
                  mayWrite: {type: boolean, description: Whether the request's token may send commands.}
                  tables:
                    type: array
                    items:
                      type: object
                      properties: {name: {type: string}, dateColumn: {type: [string, "null"]}, partitionBy: {type: [string, "null"]}}
                  topics: {$ref: "#/components/schemas/Feeders"}
                  watches: {$ref: "#/components/schemas/Feeders"}
                  aliases: {$ref: "#/components/schemas/Feeders"}
                  triggers:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        inputs: {$ref: "#/components/schemas/Names"}
                        outputs: {$ref: "#/components/schemas/Names"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/tables:
    get:
      operationId: listTables
      summary: The tables and their columns.
      responses:
        "200":
          description: All tables.
          content:
            application/json:
              schema:
                type: object
                required: [tables]
                properties:
                  tables:
                    type: array
                    items:
                      type: object
                      properties:
                        name: {type: string}
                        columns: {$ref: "#/components/schemas/Columns"}
                        key: {$ref: "#/components/schemas/Names"}
                        partitionBy: {type: [string, "null"]}
        default: {$ref: "#/components/responses/Problem"}

  /v1/tables/{name}/rows:
    get:
      operationId: getRows
      summary: A table's rows in key order, streamed from one snapshot of each segment.
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: where, in: query, description: Terms such as `Day>=2026-01-05`., schema: {$ref: "#/components/schemas/Names"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0}}
        - {name: page, in: query, description: "The `next` of the page before. If the table has changed since, the answer is 409, unless `stale` is set.", schema: {type: string}}
        - {name: count, in: query, description: Gives the number of rows in their place., schema: {type: boolean}}
        - $ref: "#/components/parameters/asOf"
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/spool"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: The rows, or their number. A read that fails half-way leaves the JSON unfinished.
          content:
            application/json:
              schema:
                oneOf:
                  - $ref: "#/components/schemas/Rows"
                  - {type: object, required: [count], properties: {count: {type: integer, format: int64}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/tables/{name}/diff:
    get:
      operationId: getDiff
      summary: The rows that differ between two points, or that a dry run would have changed.
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: from, in: query, description: The point of the old rows., schema: {type: string}}
        - {name: to, in: query, description: That of the new rows; the present by default., schema: {type: string}}
        - {name: dryRun, in: query, description: "In place of points: the id or position of a dry run with `showDiff`.", schema: {type: string}}
        - {name: where, in: query, description: Keeps the rows that match before or after., schema: {$ref: "#/components/schemas/Names"}}
        - {name: limit, in: query, schema: {type: integer, minimum: 0}}
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/spool"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: "The columns are `change`, the key, and `old_X` and `new_X` for each other column."
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/tables/{name}/trace:
    get:
      operationId: getTrace
      summary: Each version of some rows, oldest first.
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: where, in: query, required: true, description: Terms on columns of the key., schema: {$ref: "#/components/schemas/Names"}}
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/spool"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: "The columns are `time`, `change`, `command`, `operation`, `actor`, `reason`, `source`, and the table's."
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/tables/{name}/dates:
    get:
      operationId: getDates
      summary: The dates that hold rows, for a table with a date in its key.
      parameters:
        - $ref: "#/components/parameters/asOf"
        - $ref: "#/components/parameters/name"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: The dates, in order.
          content:
            application/json:
              schema:
                type: object
                required: [column, dates]
                properties:
                  column: {type: string}
                  dates:
                    type: array
                    items:
                      type: object
                      properties: {date: {type: string, format: date}, rows: {type: integer, format: int64}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/sql:
    post:
      operationId: runSql
      summary: Runs a read-only query on one snapshot of each segment.
      parameters:
        - {name: timeLimit, in: query, schema: {$ref: "#/components/schemas/Duration"}}
        - $ref: "#/components/parameters/asOf"
        - {name: maxRows, in: query, schema: {type: integer, default: 1000000}}
        - {name: limit, in: query, description: Ends the result after so many rows., schema: {type: integer}}
        - $ref: "#/components/parameters/format"
        - $ref: "#/components/parameters/spool"
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      requestBody:
        required: true
        content:
          application/sql: {schema: {type: string}}
          application/json:
            schema:
              type: object
              required: [sql]
              properties:
                sql: {type: string}
                parameters: {type: array, items: {}, description: "The values of $1, $2 and so on, or of each ?."}
      responses:
        "200":
          description: The rows, streamed. A query that fails half-way leaves the JSON unfinished.
          content: {application/json: {schema: {$ref: "#/components/schemas/Rows"}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/changes:
    get:
      operationId: streamChanges
      summary: The change feed, up to its end.
      parameters:
        - {name: from, in: query, description: "`start`, a token, a time or a command's id.", schema: {type: string}}
        - {name: table, in: query, schema: {$ref: "#/components/schemas/Names"}}
        - {name: follow, in: query, description: "Goes on, with blank lines while it waits.", schema: {type: boolean}}
      responses:
        "200":
          description: One record of the feed a line.
          content: {application/x-ndjson: {schema: {type: object}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/segments:
    get:
      operationId: listSegments
      summary: Each segment's owner, state, stored token and lag.
      responses:
        "200":
          description: All segments.
          content:
            application/json:
              schema:
                type: object
                required: [dataset, segments]
                properties:
                  dataset: {type: string}
                  bootstrapServers: {type: string}
                  embeddedBroker: {type: boolean}
                  node: {type: string, description: The node that answers.}
                  segments: {type: array, items: {$ref: "#/components/schemas/Segment"}}
                  faults:
                    type: array
                    description: What is wrong with the dataset as a whole, such as a Kafka topic with too few replicas.
                    items: {type: object, required: [detail], properties: {detail: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/seals:
    get:
      operationId: listSeals
      summary: What has been signed off.
      parameters:
        - $ref: "#/components/parameters/after"
        - $ref: "#/components/parameters/stale"
        - $ref: "#/components/parameters/readWait"
      responses:
        "200":
          description: One seal for each value, in the order of their texts.
          content:
            application/json:
              schema:
                type: object
                required: [seals]
                properties:
                  seals:
                    type: array
                    items:
                      type: object
                      required: [scope, actor, reason, time, token, id]
                      properties:
                        scope: {$ref: "#/components/schemas/Scope"}
                        actor: {type: [string, "null"]}
                        reason: {type: [string, "null"]}
                        time: {type: string, format: date-time}
                        token: {type: string, description: Just after the command that sealed it.}
                        id: {type: string, description: That command's.}
        default: {$ref: "#/components/responses/Problem"}

  /v1/watches:
    get:
      operationId: listWatches
      summary: What each watch has pending in each segment.
      responses:
        "200":
          description: All watches.
          content:
            application/json:
              schema:
                type: object
                required: [watches]
                properties:
                  watches: {type: array, items: {$ref: "#/components/schemas/Watch"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/projections:
    get:
      operationId: listProjections
      summary: Each projection's stored token and lag in each segment.
      responses:
        "200":
          description: All projections.
          content:
            application/json:
              schema:
                type: object
                required: [projections]
                properties:
                  projections: {type: array, items: {$ref: "#/components/schemas/Projection"}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/projections/{name}/reset:
    post:
      operationId: resetProjection
      summary: Starts a projection again, from a point or from the current rows.
      parameters:
        - $ref: "#/components/parameters/name"
        - {name: to, in: query, description: "`start`, a token, a command's id or a time.", schema: {type: string}}
        - {name: rows, in: query, description: In place of `to`., schema: {type: boolean}}
      responses:
        "200":
          description: The segments in which it was reset.
          content:
            application/json:
              schema:
                type: object
                required: [reset]
                properties:
                  reset: {type: array, items: {type: object, properties: {segment: {type: integer}}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/snapshots:
    get:
      operationId: listSnapshots
      summary: The kept snapshots.
      responses:
        "200": {$ref: "#/components/responses/Snapshots"}
        default: {$ref: "#/components/responses/Problem"}
    post:
      operationId: takeSnapshots
      summary: Takes a snapshot of each segment.
      responses:
        "200": {$ref: "#/components/responses/Snapshots"}
        default: {$ref: "#/components/responses/Problem"}

  /v1/disk:
    get:
      operationId: getDiskUse
      summary: What the dataset takes on disk, and how far back undo reaches.
      responses:
        "200":
          description: What is unknown is left out. The stores are this node's.
          content:
            application/json:
              schema:
                type: object
                required: [storeBytes, snapshotBytes]
                properties:
                  storeBytes: {type: integer}
                  journalBytes: {type: integer}
                  commandBytes: {type: integer}
                  snapshotBytes: {type: integer}
                  earliestPoint: {type: string}
        default: {$ref: "#/components/responses/Problem"}

  /v1/backup:
    get:
      operationId: backUp
      summary: Copies all segments at one place in the command stream.
      parameters:
        - {name: timeLimit, in: query, schema: {$ref: "#/components/schemas/Duration"}}
      responses:
        "200":
          description: The backup's files. An archive without the file "backup" was cut short.
          content: {application/zip: {schema: {type: string, format: binary}}}
        default: {$ref: "#/components/responses/Problem"}

  /v1/verify:
    post:
      operationId: verify
      summary: Compares the stores with the journal, and derived tables with a recompute.
      responses:
        "200":
          description: What was checked, and what differs.
          content:
            application/json:
              schema:
                type: object
                required: [segments]
                properties:
                  segments: {type: array, items: {$ref: "#/components/schemas/Verification"}}
        default: {$ref: "#/components/responses/Problem"}

  /metrics:
    get:
      operationId: getMetrics
      summary: This node's metrics.
      responses:
        "200":
          description: Prometheus's text format.
          content: {text/plain: {schema: {type: string}}}
        default: {$ref: "#/components/responses/Problem"}

  /health/live:
    get:
      operationId: isLive
      summary: 503 once a thread has died. Restart the node.
      security: []
      responses:
        "200": {$ref: "#/components/responses/Up"}
        default: {$ref: "#/components/responses/Problem"}

  /health/ready:
    get:
      operationId: isReady
      summary: 503 while the node recovers, has a fault or is stopping.
      security: []
      parameters:
        - {name: segments, in: query, description: Leaves out failed backfills and the faults of watches and retention rules., schema: {type: boolean}}
      responses:
        "200": {$ref: "#/components/responses/Up"}
        default: {$ref: "#/components/responses/Problem"}

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  parameters:
    name: {name: name, in: path, required: true, schema: {type: string}}
    format:
      name: format
      in: query
      description: Gives the rows as a file. `Accept` with the file's media type does the same.
      schema: {type: string, enum: [json, csv, raw-csv, jsonl, parquet, xlsx], default: json}
    spool:
      name: spool
      in: query
      description: Sends nothing until the result is whole, so that a late failure still gets its status.
      schema: {type: boolean}
    asOf:
      name: asOf
      in: query
      description: "Reads the rows just before a point: `start`, a token, a time, or a command's id or position."
      schema: {type: string}
    outcomeWait:
      name: wait
      in: query
      description: How long to wait for an outcome; not at all by default.
      schema: {$ref: "#/components/schemas/Duration"}
    readWait:
      name: wait
      in: query
      description: How long to wait for a segment that is not serving; 30s by default.
      schema: {$ref: "#/components/schemas/Duration"}
    after:
      name: after
      in: query
      description: An outcome's token. The read needs to be only that new.
      schema: {type: string}
    stale:
      name: stale
      in: query
      description: Accepts rows that may be behind.
      schema: {type: boolean}

  responses:
    Outcome:
      description: The outcome, with the parts of all segments merged.
      content: {application/json: {schema: {$ref: "#/components/schemas/Outcome"}}}
    Problem:
      description: What is wrong, and what to do.
      content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}
    Up:
      description: All is well.
      content:
        application/json:
          schema: {type: object, required: [status], properties: {status: {const: UP}}}
    Snapshots:
      description: Snapshots, and the faults of the segments that have any.
      content:
        application/json:
          schema:
            type: object
            required: [snapshots, faults]
            properties:
              snapshots:
                type: array
                items:
                  type: object
                  properties:
                    segment: {type: integer}
                    token: {type: string}
                    taken: {type: string, format: date-time}
                    bytes: {type: integer, format: int64}
                    writtenBytes: {type: integer, format: int64}
                    folder: {type: string}
              faults:
                type: array
                items: {type: object, properties: {segment: {type: integer}, detail: {type: string}}}

  schemas:
    Names: {type: array, items: {type: string}}
    Duration: {type: string, examples: [500ms, 30s, 10m]}
    Status: {type: string, enum: [OK, OK_WITH_REJECTS, FAILED]}
    Operation: {type: string, enum: [LOAD, REPLACE, UNLOAD, REBUILD, REPLAY, RESTORE, PAUSE, RESUME, SEAL, UNSEAL]}
    Scope:
      type: object
      description: For each key, one value, a list, or a range of gt, gte, lt and lte.
      additionalProperties: true

    Command:
      type: object
      required: [operation]
      properties:
        id: {type: string, maxLength: 256, description: Makes resending safe.}
        operation: {$ref: "#/components/schemas/Operation"}
        topics: {$ref: "#/components/schemas/Names"}
        scope: {$ref: "#/components/schemas/Scope"}
        rows: {type: array, items: {type: object, additionalProperties: true}}
        files: {$ref: "#/components/schemas/Names"}
        dryRun: {type: boolean}
        showDiff: {type: boolean, description: Keeps the rows that a dry run would change.}
        tables: {$ref: "#/components/schemas/Names"}
        all: {type: boolean}
        allowEmpty: {type: boolean}
        maxRejects: {type: integer}
        expect: {type: object, properties: {minRows: {type: integer}, maxShrink: {type: string, examples: [20%]}}}
        actor: {type: string}
        reason: {type: string}
        ifUnchangedSince: {type: string, description: A token. The command fails with CONFLICT if its scope has changed since.}
        from: {type: string, description: Where a REPLAY starts.}
        to: {type: string, description: What a RESTORE goes back to.}
        watch: {type: string, description: The watch to PAUSE or RESUME.}

    Pending:
      type: object
      required: [id, status, position]
      properties:
        id: {type: string}
        status: {const: PENDING}
        position: {type: string}

    Outcome:
      type: object
      required: [id, status, duplicate, segment, parts, token, position, time, tables, sources, steps, errors]
      properties:
        id: {type: string}
        status: {$ref: "#/components/schemas/Status"}
        duplicate: {type: boolean}
        segment: {type: integer}
        parts: {type: integer}
        token: {type: string}
        position: {type: string}
        time: {type: string, format: date-time}
        command: {$ref: "#/components/schemas/Command"}
        tables:
          type: object
          additionalProperties:
            type: object
            properties:
              written: {type: integer, format: int64}
              deleted: {type: integer, format: int64}
              notFound: {type: integer, format: int64, description: Deletes by key that met no row. Absent for none.}
        diff:
          type: object
          description: For a dry run.
          additionalProperties:
            type: object
            properties:
              inserted: {type: integer, format: int64}
              updated: {type: integer, format: int64}
              removed: {type: integer, format: int64}
              unchanged: {type: integer, format: int64}
        sources:
          type: array
          items:
            type: object
            properties:
              topic: {type: string}
              file: {type: string}
              checksum: {type: string}
              read: {type: integer, format: int64}
              loaded: {type: integer, format: int64}
              rejected: {type: integer, format: int64}
              filtered: {type: integer, format: int64}
              superseded: {type: integer, format: int64}
              extraColumns: {$ref: "#/components/schemas/Names"}
              notes: {$ref: "#/components/schemas/Names"}
        steps:
          type: array
          items:
            type: object
            properties: {kind: {type: string}, name: {type: string}, millis: {type: integer, format: int64}}
        errors:
          type: array
          items:
            type: object
            required: [code, message]
            properties:
              code: {type: string}
              message: {type: string}
              file: {type: string}
              line: {type: integer, format: int64}
              column: {type: string}
              value: {type: string}
              row: {type: string, description: The bad row as it was written.}
        omitted: {type: object, properties: {sources: {type: integer}, errors: {type: integer}}}

    Columns:
      type: array
      items:
        type: object
        required: [name, type]
        properties: {name: {type: string}, type: {type: string}, nullable: {type: boolean}}

    Feeders:
      type: array
      items:
        type: object
        properties: {name: {type: string}, tables: {$ref: "#/components/schemas/Names"}}
    Rows:
      type: object
      required: [columns, rows]
      properties:
        columns: {$ref: "#/components/schemas/Columns"}
        rows: {type: array, items: {type: object, additionalProperties: true}}
        next: {type: string, description: Present if the limit left rows out.}
        more: {type: boolean, description: The same for a query.}

    Node:
      type: [object, "null"]
      properties: {name: {type: string}, url: {type: [string, "null"]}}

    Segment:
      type: object
      required: [segment, state, token, lag, fault]
      properties:
        segment: {type: integer}
        state: {type: string}
        token: {type: [string, "null"]}
        lag: {type: [integer, "null"], format: int64}
        cancelled: {type: array, items: {type: string}, description: The positions of commands that are sure to fail as cancelled.}
        fault: {type: [string, "null"]}
        owner: {$ref: "#/components/schemas/Node"}
        standbys: {type: array, items: {$ref: "#/components/schemas/Node"}}
        running: {$ref: "#/components/schemas/Progress"}

    Progress:
      type: object
      properties:
        id: {type: string}
        position: {type: string}
        since: {type: string, format: date-time}
        phase: {type: string}
        subject: {type: string}
        rows: {type: integer, format: int64}
        bytesRead: {type: integer, format: int64}
        totalBytes: {type: integer, format: int64}

    CommandState: {type: string, enum: [WAITING, RUNNING, CANCELLED, UNKNOWN]}

    Unanswered:
      type: object
      required: [id, state, position, detail]
      properties:
        id: {type: string}
        state: {$ref: "#/components/schemas/CommandState"}
        position: {type: string}
        running: {$ref: "#/components/schemas/Progress"}
        detail: {type: string}

    Watch:
      type: object
      description: A watch in one segment, as a whole or for one scope that has pending files.
      required: [watch, segment, state]
      properties:
        watch: {type: string}
        segment: {type: integer}
        scope: {type: [string, "null"]}
        state: {type: string}
        pendingFiles: {type: integer, format: int64}
        oldest: {type: [string, "null"], format: date-time}
        firesAt: {type: [string, "null"], format: date-time}
        detail: {type: string}
        lag: {type: [integer, "null"], format: int64, description: The offsets that a topic has still to read of its Kafka topic.}

    Projection:
      type: object
      required: [name, segment, state]
      properties:
        name: {type: string}
        segment: {type: integer}
        state: {type: string}
        token: {type: [string, "null"]}
        lag: {type: [integer, "null"], format: int64}
        replaying: {type: boolean}
        fault: {type: [string, "null"]}

    Verification:
      type: object
      required: [segment, findings]
      properties:
        segment: {type: integer}
        token: {type: string}
        foldedFrom: {type: string}
        rows: {type: integer, format: int64}
        snapshots: {type: integer}
        triggers:
          type: array
          items: {type: object, properties: {name: {type: string}, recomputed: {type: boolean}}}
        findings:
          type: array
          items:
            type: object
            properties:
              check: {type: string}
              table: {type: [string, "null"]}
              partition: {type: [string, "null"]}
              rows: {type: integer, format: int64}
              summary: {type: string}
              firstKeys:
                type: array
                items: {type: object, properties: {key: {type: string}, difference: {type: string}}}

    Problem:
      type: object
      required: [title, status, detail]
      properties:
        title: {type: string}
        status: {type: integer}
        detail: {type: string}
        hint: {type: string, description: Where to find a token.}
        id: {type: string}
        state: {$ref: "#/components/schemas/CommandState"}
        position: {type: string}
        running: {$ref: "#/components/schemas/Progress"}
        line: {type: integer}
        column: {type: integer}
