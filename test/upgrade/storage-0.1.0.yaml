stoppedAt: 2027-01-08T12:47:53.241Z
ids:
  upload: file_bb99adfdfe09419f82d8bcbd265931a6
  answered: run_91e5f342ce22a34d996ce12a3343e10e
  session: run_738466bc366d402aa5e77daae732171c
  paused: run_7370d66728d7410daba2e003f0206171
answeredRequest:
  question: When does the pool open?
  origins:
    - http://127.86.1.1:18601
  permissions:
    - read
    - act
    - screenshot
    - files
watchPath: /watch/738466bc366d402aa5e77daae732171ccIc_iBRDPbVX6_jemdKA18mulRcu6Rr3Av4bHVaz2r0
fileHashes:
  file_bb99adfdfe09419f82d8bcbd265931a6:
    type: text/plain
    sha256: acfcdabebca471592299fc824b515d2883b5e007de00013d7b1db44891028cf9
  file_7e610c86550f4f828d61df981a07c836:
    type: text/csv
    sha256: d05890f708deaf8a6a9ac0b48f29320b65980f711c993ba295a6cc25d51d2065
  file_f11c9216eb924324baa68ff8ba1696b0:
    type: image/jpeg
    sha256: 7fc8c354df71ea9ae0e2d0fbb59baed08b760905545435d59ac9f8afe58411c6
responses:
  /v1/runs/run_7370d66728d7410daba2e003f0206171:
    id: run_7370d66728d7410daba2e003f0206171
    kind: question
    status: needs_approval
    sources: []
    pending:
      id: pending_60aa8c1cf25942a28f5b4a95c5e06257
      kind: write
      message: The page wants to send this request.
      method: POST
      url: http://127.86.1.1:18601/book
      body: |-
        pin=[protected]
        file=
      expiresAt: 2027-01-08T12:57:51.577Z
    question: Book a lane.
    origins:
      - http://127.86.1.1:18601
    resourceOrigins: []
    startUrl: http://127.86.1.1:18601/
    permissions:
      - read
      - act
    limits:
      {
        steps: 16,
        modelCalls: 16,
        toolCalls: 24,
        pages: 100,
        textBytes: 16384,
        durationMs: 300000,
        pauseMs: 600000,
        costMicros: 300000,
        idleMs: 300000,
      }
    model: compatible/scripted
    fence:
      - interception
      - proxy
      - webrtc
    refused: []
    files: []
    usage:
      {
        steps: 3,
        modelCalls: 3,
        toolCalls: 4,
        pages: 2,
        inputTokens: 5488,
        cachedInputTokens: 0,
        outputTokens: 132,
        costMicros: 6148,
        browserMs: 2723,
      }
    labels: {}
    createdAt: 2027-01-08T12:47:49.542Z
  /v1/runs/run_7370d66728d7410daba2e003f0206171/events:
    events:
      - id: 1
        at: 2027-01-08T12:47:49.542Z
        type: status
        status: queued
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 2
        at: 2027-01-08T12:47:49.551Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 3
        at: 2027-01-08T12:47:49.551Z
        type: tool_call
        callId: opening
        tool: snapshot
        input: {}
        by: model
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 4
        at: 2027-01-08T12:47:49.766Z
        type: browser
        state: opened
        fence:
          - interception
          - proxy
          - webrtc
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 5
        at: 2027-01-08T12:47:50.469Z
        type: tool_result
        callId: opening
        tool: snapshot
        result:
          ok: true
          text: |-
            [Scrolled 0 of 0 px.]
            - heading "Club"
            - text: The pool opens at 7 am.
            - link "Hours" [ref=e1]
          url: http://127.86.1.1:18601/
          title: Club
          data: {}
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 6
        at: 2027-01-08T12:47:50.476Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 27325
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 27325,
            browserMs: 0,
          }
      - id: 7
        at: 2027-01-08T12:47:50.500Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_99205cf5
            tool: goto
            input:
              url: http://127.86.1.1:18601/book
        costMicros: 1972
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 1,
            pages: 1,
            inputTokens: 1752,
            cachedInputTokens: 0,
            outputTokens: 44,
            costMicros: 1972,
            browserMs: 0,
          }
      - id: 8
        at: 2027-01-08T12:47:50.512Z
        type: tool_call
        callId: call_99205cf5
        tool: goto
        input:
          url: http://127.86.1.1:18601/book
        by: model
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 2,
            pages: 1,
            inputTokens: 1752,
            cachedInputTokens: 0,
            outputTokens: 44,
            costMicros: 1972,
            browserMs: 0,
          }
      - id: 9
        at: 2027-01-08T12:47:50.739Z
        type: tool_result
        callId: call_99205cf5
        tool: goto
        result:
          ok: true
          text: Book
          url: http://127.86.1.1:18601/book
          title: ""
          data: {}
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 2,
            pages: 2,
            inputTokens: 1752,
            cachedInputTokens: 0,
            outputTokens: 44,
            costMicros: 1972,
            browserMs: 0,
          }
      - id: 10
        at: 2027-01-08T12:47:50.755Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 22576
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 2,
            pages: 2,
            inputTokens: 1752,
            cachedInputTokens: 0,
            outputTokens: 44,
            costMicros: 24548,
            browserMs: 0,
          }
      - id: 11
        at: 2027-01-08T12:47:50.777Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_24b2e22e
            tool: fill
            input:
              fields:
                - selector: "#pin"
                  secret: pin
        costMicros: 2064
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 2,
            pages: 2,
            inputTokens: 3576,
            cachedInputTokens: 0,
            outputTokens: 92,
            costMicros: 4036,
            browserMs: 0,
          }
      - id: 12
        at: 2027-01-08T12:47:50.789Z
        type: tool_call
        callId: call_24b2e22e
        tool: fill
        input:
          fields:
            - selector: "#pin"
              secret: pin
        by: model
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 3,
            pages: 2,
            inputTokens: 3576,
            cachedInputTokens: 0,
            outputTokens: 92,
            costMicros: 4036,
            browserMs: 0,
          }
      - id: 13
        at: 2027-01-08T12:47:51.025Z
        type: tool_result
        callId: call_24b2e22e
        tool: fill
        result:
          ok: true
          text: |-
            Filled 1 field.
            - textbox "Code" [ref=e2] [filled]
          url: http://127.86.1.1:18601/book
          title: ""
          data:
            targets:
              - role: textbox
                name: Code
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 3,
            pages: 2,
            inputTokens: 3576,
            cachedInputTokens: 0,
            outputTokens: 92,
            costMicros: 4036,
            browserMs: 0,
          }
      - id: 14
        at: 2027-01-08T12:47:51.041Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 22706
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 3,
            pages: 2,
            inputTokens: 3576,
            cachedInputTokens: 0,
            outputTokens: 92,
            costMicros: 26742,
            browserMs: 0,
          }
      - id: 15
        at: 2027-01-08T12:47:51.055Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_564ba3e7
            tool: click
            input:
              selector: button
        costMicros: 2112
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 3,
            pages: 2,
            inputTokens: 5488,
            cachedInputTokens: 0,
            outputTokens: 132,
            costMicros: 6148,
            browserMs: 0,
          }
      - id: 16
        at: 2027-01-08T12:47:51.067Z
        type: tool_call
        callId: call_564ba3e7
        tool: click
        input:
          selector: button
        by: model
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 5488,
            cachedInputTokens: 0,
            outputTokens: 132,
            costMicros: 6148,
            browserMs: 0,
          }
      - id: 17
        at: 2027-01-08T12:47:51.577Z
        type: status
        status: needs_approval
        pending:
          id: pending_60aa8c1cf25942a28f5b4a95c5e06257
          kind: write
          message: The page wants to send this request.
          method: POST
          url: http://127.86.1.1:18601/book
          body: |-
            pin=[protected]
            file=
          expiresAt: 2027-01-08T12:57:51.577Z
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 5488,
            cachedInputTokens: 0,
            outputTokens: 132,
            costMicros: 6148,
            browserMs: 0,
          }
  /v1/runs/run_738466bc366d402aa5e77daae732171c:
    id: run_738466bc366d402aa5e77daae732171c
    kind: session
    status: running
    sources: []
    origins:
      - http://127.86.1.1:18601
    resourceOrigins: []
    startUrl: http://127.86.1.1:18601/
    permissions:
      - read
    limits:
      {
        steps: 200,
        modelCalls: 200,
        toolCalls: 1000,
        pages: 1000,
        textBytes: 16384,
        durationMs: 900000,
        pauseMs: 600000,
        costMicros: 300000,
        idleMs: 300000,
      }
    model: compatible/scripted
    fence:
      - interception
      - proxy
      - webrtc
    refused: []
    files: []
    usage:
      {
        steps: 0,
        modelCalls: 0,
        toolCalls: 3,
        pages: 1,
        inputTokens: 0,
        cachedInputTokens: 0,
        outputTokens: 0,
        costMicros: 0,
        browserMs: 3666,
      }
    labels: {}
    createdAt: 2027-01-08T12:47:48.552Z
  /v1/runs/run_738466bc366d402aa5e77daae732171c/events:
    events:
      - id: 1
        at: 2027-01-08T12:47:48.556Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 2
        at: 2027-01-08T12:47:48.590Z
        type: tool_call
        callId: call_0d6248e135744ca8b359820819fb9573
        tool: goto
        input:
          url: http://127.86.1.1:18601/
        by: caller
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 3
        at: 2027-01-08T12:47:48.856Z
        type: browser
        state: opened
        fence:
          - interception
          - proxy
          - webrtc
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 4
        at: 2027-01-08T12:47:49.490Z
        type: tool_result
        callId: call_0d6248e135744ca8b359820819fb9573
        tool: goto
        result:
          ok: true
          text: |-
            # Club

            The pool opens at 7 am.

            [Hours](hours.csv)
          url: http://127.86.1.1:18601/
          title: Club
          data: {}
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 5
        at: 2027-01-08T12:47:49.498Z
        type: tool_call
        callId: call_60188c5fca894a9484935dd999052c4b
        tool: count
        input: {}
        by: caller
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 6
        at: 2027-01-08T12:47:49.498Z
        type: tool_result
        callId: call_60188c5fca894a9484935dd999052c4b
        tool: count
        result:
          ok: true
          text: Counted.
          url: http://127.86.1.1:18601/
          title: Club
          data: { value: 1 }
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 7
        at: 2027-01-08T12:47:49.508Z
        type: tool_call
        callId: call_a4c0eb32323043569b38b88c10086085
        tool: count
        input: {}
        by: caller
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 3,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 8
        at: 2027-01-08T12:47:49.509Z
        type: tool_result
        callId: call_a4c0eb32323043569b38b88c10086085
        tool: count
        result:
          ok: true
          text: Counted.
          url: http://127.86.1.1:18601/
          title: Club
          data: { value: 2 }
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 3,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
  /v1/runs/run_1e558aa8503a4d1f51e41fc0bad4aff2:
    id: run_1e558aa8503a4d1f51e41fc0bad4aff2
    kind: strategy
    status: completed
    reason: confirmed
    message: Every step passed.
    data:
      opens: 7 am
    sources:
      - url: http://127.86.1.1:18601/
        title: Club
        quote: 7 am
        link: http://127.86.1.1:18601/#:~:text=7%20am
    strategy: opening-time
    origins:
      - http://127.86.1.1:18601
    resourceOrigins: []
    startUrl: http://127.86.1.1:18601/
    permissions:
      - read
    limits:
      {
        steps: 200,
        modelCalls: 200,
        toolCalls: 1000,
        pages: 1000,
        textBytes: 16384,
        durationMs: 900000,
        pauseMs: 600000,
        costMicros: 300000,
        idleMs: 300000,
      }
    model: compatible/scripted
    fence:
      - interception
      - proxy
      - webrtc
    refused: []
    files: []
    usage:
      {
        steps: 0,
        modelCalls: 0,
        toolCalls: 2,
        pages: 1,
        inputTokens: 0,
        cachedInputTokens: 0,
        outputTokens: 0,
        costMicros: 0,
        browserMs: 802,
      }
    labels:
      schedule: paused
      dueAt: 2027-01-08T12:47:47.000Z
    createdAt: 2027-01-08T12:47:47.018Z
    endedAt: 2027-01-08T12:47:48.449Z
  /v1/runs/run_1e558aa8503a4d1f51e41fc0bad4aff2/events:
    events:
      - id: 1
        at: 2027-01-08T12:47:47.019Z
        type: status
        status: queued
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 2
        at: 2027-01-08T12:47:47.036Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 3
        at: 2027-01-08T12:47:47.647Z
        type: browser
        state: opened
        fence:
          - interception
          - proxy
          - webrtc
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 4
        at: 2027-01-08T12:47:47.650Z
        type: tool_call
        callId: step_0_0aeb2c03
        tool: goto
        input:
          url: http://127.86.1.1:18601/
        by: strategy
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 5
        at: 2027-01-08T12:47:48.424Z
        type: tool_result
        callId: step_0_0aeb2c03
        tool: goto
        result:
          ok: true
          text: |-
            # Club

            The pool opens at 7 am.

            [Hours](hours.csv)
          url: http://127.86.1.1:18601/
          title: Club
          data: {}
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 6
        at: 2027-01-08T12:47:48.424Z
        type: tool_call
        callId: step_1_0e91572f
        tool: expect
        input:
          selector: p
          pattern: \d+ am
        by: strategy
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 7
        at: 2027-01-08T12:47:48.448Z
        type: tool_result
        callId: step_1_0e91572f
        tool: expect
        result:
          ok: true
          text: 'As expected: /\d+ am/ in "p".'
          url: http://127.86.1.1:18601/
          title: Club
          data:
            match: 7 am
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 8
        at: 2027-01-08T12:47:48.449Z
        type: status
        status: completed
        reason: confirmed
        message: Every step passed.
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 802,
          }
  /v1/runs/run_a5b278cd9416431db4e6e72ad8ccd7ce:
    id: run_a5b278cd9416431db4e6e72ad8ccd7ce
    kind: capture
    status: completed
    reason: confirmed
    message: The login is saved in the profile "club".
    sources: []
    profile: club
    origins:
      - http://127.86.1.1:18601
    resourceOrigins: []
    startUrl: http://127.86.1.1:18601/login
    permissions:
      - read
    limits:
      {
        steps: 200,
        modelCalls: 200,
        toolCalls: 1000,
        pages: 1000,
        textBytes: 16384,
        durationMs: 900000,
        pauseMs: 600000,
        costMicros: 300000,
        idleMs: 300000,
      }
    model: reader
    fence:
      - interception
      - proxy
      - webrtc
    refused: []
    files: []
    usage:
      {
        steps: 0,
        modelCalls: 0,
        toolCalls: 0,
        pages: 0,
        inputTokens: 0,
        cachedInputTokens: 0,
        outputTokens: 0,
        costMicros: 0,
        browserMs: 2437,
      }
    labels: {}
    createdAt: 2027-01-08T12:47:42.103Z
    endedAt: 2027-01-08T12:47:45.011Z
  /v1/runs/run_a5b278cd9416431db4e6e72ad8ccd7ce/events:
    events:
      - id: 1
        at: 2027-01-08T12:47:42.104Z
        type: status
        status: queued
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 2
        at: 2027-01-08T12:47:42.137Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 3
        at: 2027-01-08T12:47:42.574Z
        type: browser
        state: opened
        fence:
          - interception
          - proxy
          - webrtc
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 4
        at: 2027-01-08T12:47:43.470Z
        type: status
        status: needs_handoff
        pending:
          id: pending_a4abab13f324434c848431d0016f0030
          kind: login
          message: Sign in, and then finish.
          url: http://127.86.1.1:18601/login
          expiresAt: 2027-01-08T12:57:43.470Z
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 5
        at: 2027-01-08T12:47:44.315Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 6
        at: 2027-01-08T12:47:45.012Z
        type: status
        status: completed
        reason: confirmed
        message: The login is saved in the profile "club".
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 2437,
          }
  /v1/runs/run_91e5f342ce22a34d996ce12a3343e10e:
    id: run_91e5f342ce22a34d996ce12a3343e10e
    kind: question
    status: completed
    reason: answered
    message: Answered, with 1 verified quote.
    answer: At 7 am.
    sources:
      - url: http://127.86.1.1:18601/
        title: Club
        quote: The pool opens at 7 am.
        link: http://127.86.1.1:18601/#:~:text=The%20pool%20opens%20at%207%20am.
    question: When does the pool open?
    origins:
      - http://127.86.1.1:18601
    resourceOrigins: []
    startUrl: http://127.86.1.1:18601/
    permissions:
      - read
      - act
      - screenshot
      - files
    limits:
      {
        steps: 16,
        modelCalls: 16,
        toolCalls: 24,
        pages: 100,
        textBytes: 16384,
        durationMs: 300000,
        pauseMs: 600000,
        costMicros: 300000,
        idleMs: 300000,
      }
    model: compatible/scripted
    fence:
      - interception
      - proxy
      - webrtc
    refused: []
    files:
      - id: file_7e610c86550f4f828d61df981a07c836
        name: hours.csv
        mediaType: text/csv
        bytes: 16
      - id: file_f11c9216eb924324baa68ff8ba1696b0
        name: screenshot.jpg
        mediaType: image/jpeg
        bytes: 10041
    usage:
      {
        steps: 4,
        modelCalls: 4,
        toolCalls: 4,
        pages: 2,
        inputTokens: 11884,
        cachedInputTokens: 0,
        outputTokens: 185,
        costMicros: 12809,
        browserMs: 1929,
      }
    labels: {}
    createdAt: 2027-01-08T12:47:39.194Z
    endedAt: 2027-01-08T12:47:41.941Z
  /v1/runs/run_91e5f342ce22a34d996ce12a3343e10e/events:
    events:
      - id: 1
        at: 2027-01-08T12:47:39.197Z
        type: status
        status: queued
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 2
        at: 2027-01-08T12:47:39.217Z
        type: status
        status: running
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 3
        at: 2027-01-08T12:47:39.219Z
        type: tool_call
        callId: opening
        tool: snapshot
        input: {}
        by: model
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 4
        at: 2027-01-08T12:47:40.012Z
        type: browser
        state: opened
        fence:
          - interception
          - proxy
          - webrtc
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 5
        at: 2027-01-08T12:47:40.633Z
        type: tool_result
        callId: opening
        tool: snapshot
        result:
          ok: true
          text: |-
            [Scrolled 0 of 0 px.]
            - heading "Club"
            - text: The pool opens at 7 am.
            - link "Hours" [ref=e1]
          url: http://127.86.1.1:18601/
          title: Club
          data: {}
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
      - id: 6
        at: 2027-01-08T12:47:40.652Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 28132
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 1,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 28132,
            browserMs: 0,
          }
      - id: 7
        at: 2027-01-08T12:47:40.734Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_48fff8c3
            tool: goto
            input:
              url: http://127.86.1.1:18601/
        costMicros: 2195
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 1,
            pages: 1,
            inputTokens: 1980,
            cachedInputTokens: 0,
            outputTokens: 43,
            costMicros: 2195,
            browserMs: 0,
          }
      - id: 8
        at: 2027-01-08T12:47:40.740Z
        type: tool_call
        callId: call_48fff8c3
        tool: goto
        input:
          url: http://127.86.1.1:18601/
        by: model
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 2,
            pages: 1,
            inputTokens: 1980,
            cachedInputTokens: 0,
            outputTokens: 43,
            costMicros: 2195,
            browserMs: 0,
          }
      - id: 9
        at: 2027-01-08T12:47:40.848Z
        type: tool_result
        callId: call_48fff8c3
        tool: goto
        result:
          ok: true
          text: |-
            # Club

            The pool opens at 7 am.

            [Hours](hours.csv)
          url: http://127.86.1.1:18601/
          title: Club
          data: {}
        usage:
          {
            steps: 1,
            modelCalls: 1,
            toolCalls: 2,
            pages: 2,
            inputTokens: 1980,
            cachedInputTokens: 0,
            outputTokens: 43,
            costMicros: 2195,
            browserMs: 0,
          }
      - id: 10
        at: 2027-01-08T12:47:40.863Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 22847
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 2,
            pages: 2,
            inputTokens: 1980,
            cachedInputTokens: 0,
            outputTokens: 43,
            costMicros: 25042,
            browserMs: 0,
          }
      - id: 11
        at: 2027-01-08T12:47:40.875Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_d0b4f12c
            tool: click
            input:
              role: link
              name: Hours
        costMicros: 2279
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 2,
            pages: 2,
            inputTokens: 4044,
            cachedInputTokens: 0,
            outputTokens: 86,
            costMicros: 4474,
            browserMs: 0,
          }
      - id: 12
        at: 2027-01-08T12:47:40.878Z
        type: tool_call
        callId: call_d0b4f12c
        tool: click
        input:
          role: link
          name: Hours
        by: model
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 3,
            pages: 2,
            inputTokens: 4044,
            cachedInputTokens: 0,
            outputTokens: 86,
            costMicros: 4474,
            browserMs: 0,
          }
      - id: 13
        at: 2027-01-08T12:47:40.915Z
        type: file
        file:
          id: file_7e610c86550f4f828d61df981a07c836
          name: hours.csv
          mediaType: text/csv
          bytes: 16
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 3,
            pages: 2,
            inputTokens: 4044,
            cachedInputTokens: 0,
            outputTokens: 86,
            costMicros: 4474,
            browserMs: 0,
          }
      - id: 14
        at: 2027-01-08T12:47:41.731Z
        type: tool_result
        callId: call_d0b4f12c
        tool: click
        result:
          ok: true
          text: |-
            [Download: hours.csv (text/csv). It is kept as file_7e610c86550f4f828d61df981a07c836 (16 bytes).]
            Clicked link "Hours".
            [Nothing on the page changed.]
            [The text of hours.csv, at http://127.86.1.1:18601/hours.csv]
            ```
            day,opens
            Mon,7
            ```
          url: http://127.86.1.1:18601/
          title: Club
          data:
            target:
              role: link
              name: Hours
            files:
              - id: file_7e610c86550f4f828d61df981a07c836
                name: hours.csv
                mediaType: text/csv
                bytes: 16
        usage:
          {
            steps: 2,
            modelCalls: 2,
            toolCalls: 3,
            pages: 2,
            inputTokens: 4044,
            cachedInputTokens: 0,
            outputTokens: 86,
            costMicros: 4474,
            browserMs: 0,
          }
      - id: 15
        at: 2027-01-08T12:47:41.745Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 23119
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 3,
            pages: 2,
            inputTokens: 4044,
            cachedInputTokens: 0,
            outputTokens: 86,
            costMicros: 27593,
            browserMs: 0,
          }
      - id: 16
        at: 2027-01-08T12:47:41.762Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_401da75f
            tool: screenshot
            input: {}
        costMicros: 2376
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 3,
            pages: 2,
            inputTokens: 6240,
            cachedInputTokens: 0,
            outputTokens: 122,
            costMicros: 6850,
            browserMs: 0,
          }
      - id: 17
        at: 2027-01-08T12:47:41.765Z
        type: tool_call
        callId: call_401da75f
        tool: screenshot
        input: {}
        by: model
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 6240,
            cachedInputTokens: 0,
            outputTokens: 122,
            costMicros: 6850,
            browserMs: 0,
          }
      - id: 18
        at: 2027-01-08T12:47:41.887Z
        type: file
        file:
          id: file_f11c9216eb924324baa68ff8ba1696b0
          name: screenshot.jpg
          mediaType: image/jpeg
          bytes: 10041
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 6240,
            cachedInputTokens: 0,
            outputTokens: 122,
            costMicros: 6850,
            browserMs: 0,
          }
      - id: 19
        at: 2027-01-08T12:47:41.893Z
        type: tool_result
        callId: call_401da75f
        tool: screenshot
        result:
          ok: true
          text: Screenshot file_f11c9216eb924324baa68ff8ba1696b0, 1280×720.
          url: http://127.86.1.1:18601/
          title: Club
          data:
            file:
              id: file_f11c9216eb924324baa68ff8ba1696b0
              name: screenshot.jpg
              mediaType: image/jpeg
              bytes: 10041
            width: 1280
            height: 720
          image:
            id: file_f11c9216eb924324baa68ff8ba1696b0
            name: screenshot.jpg
            mediaType: image/jpeg
            bytes: 10041
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 6240,
            cachedInputTokens: 0,
            outputTokens: 122,
            costMicros: 6850,
            browserMs: 0,
          }
      - id: 20
        at: 2027-01-08T12:47:41.914Z
        type: model_call
        model: compatible/scripted
        reservedMicros: 39465
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 6240,
            cachedInputTokens: 0,
            outputTokens: 122,
            costMicros: 46315,
            browserMs: 0,
          }
      - id: 21
        at: 2027-01-08T12:47:41.931Z
        type: model_result
        model: compatible/scripted
        text: ""
        calls:
          - callId: call_679ea0c7
            tool: answer
            input:
              answer: At 7 am.
              sources:
                - url: http://127.86.1.1:18601/
                  quote: The pool opens at 7 am.
        costMicros: 5959
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 11884,
            cachedInputTokens: 0,
            outputTokens: 185,
            costMicros: 12809,
            browserMs: 0,
          }
      - id: 22
        at: 2027-01-08T12:47:41.937Z
        type: tool_call
        callId: call_679ea0c7
        tool: answer
        input:
          answer: At 7 am.
          sources:
            - url: http://127.86.1.1:18601/
              quote: The pool opens at 7 am.
        by: model
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 11884,
            cachedInputTokens: 0,
            outputTokens: 185,
            costMicros: 12809,
            browserMs: 0,
          }
      - id: 23
        at: 2027-01-08T12:47:41.940Z
        type: tool_result
        callId: call_679ea0c7
        tool: answer
        result:
          ok: true
          text: Answered, with 1 verified quote.
          url: http://127.86.1.1:18601/
          title: Club
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 11884,
            cachedInputTokens: 0,
            outputTokens: 185,
            costMicros: 12809,
            browserMs: 0,
          }
      - id: 24
        at: 2027-01-08T12:47:41.966Z
        type: status
        status: completed
        reason: answered
        message: Answered, with 1 verified quote.
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 11884,
            cachedInputTokens: 0,
            outputTokens: 185,
            costMicros: 12809,
            browserMs: 1929,
          }
  /v1/runs:
    runs:
      - id: run_7370d66728d7410daba2e003f0206171
        kind: question
        status: needs_approval
        sources: []
        pending:
          id: pending_60aa8c1cf25942a28f5b4a95c5e06257
          kind: write
          message: The page wants to send this request.
          method: POST
          url: http://127.86.1.1:18601/book
          body: |-
            pin=[protected]
            file=
          expiresAt: 2027-01-08T12:57:51.577Z
        question: Book a lane.
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        startUrl: http://127.86.1.1:18601/
        permissions:
          - read
          - act
        limits:
          {
            steps: 16,
            modelCalls: 16,
            toolCalls: 24,
            pages: 100,
            textBytes: 16384,
            durationMs: 300000,
            pauseMs: 600000,
            costMicros: 300000,
            idleMs: 300000,
          }
        model: compatible/scripted
        fence:
          - interception
          - proxy
          - webrtc
        refused: []
        files: []
        usage:
          {
            steps: 3,
            modelCalls: 3,
            toolCalls: 4,
            pages: 2,
            inputTokens: 5488,
            cachedInputTokens: 0,
            outputTokens: 132,
            costMicros: 6148,
            browserMs: 1811,
          }
        labels: {}
        createdAt: 2027-01-08T12:47:49.542Z
      - id: run_738466bc366d402aa5e77daae732171c
        kind: session
        status: running
        sources: []
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        startUrl: http://127.86.1.1:18601/
        permissions:
          - read
        limits:
          {
            steps: 200,
            modelCalls: 200,
            toolCalls: 1000,
            pages: 1000,
            textBytes: 16384,
            durationMs: 900000,
            pauseMs: 600000,
            costMicros: 300000,
            idleMs: 300000,
          }
        model: compatible/scripted
        fence: []
        refused: []
        files: []
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 0,
          }
        labels: {}
        createdAt: 2027-01-08T12:47:48.552Z
      - id: run_1e558aa8503a4d1f51e41fc0bad4aff2
        kind: strategy
        status: completed
        reason: confirmed
        message: Every step passed.
        data:
          opens: 7 am
        sources:
          - url: http://127.86.1.1:18601/
            title: Club
            quote: 7 am
            link: http://127.86.1.1:18601/#:~:text=7%20am
        strategy: opening-time
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        startUrl: http://127.86.1.1:18601/
        permissions:
          - read
        limits:
          {
            steps: 200,
            modelCalls: 200,
            toolCalls: 1000,
            pages: 1000,
            textBytes: 16384,
            durationMs: 900000,
            pauseMs: 600000,
            costMicros: 300000,
            idleMs: 300000,
          }
        model: compatible/scripted
        fence:
          - interception
          - proxy
          - webrtc
        refused: []
        files: []
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 2,
            pages: 1,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 802,
          }
        labels:
          schedule: paused
          dueAt: 2027-01-08T12:47:47.000Z
        createdAt: 2027-01-08T12:47:47.018Z
        endedAt: 2027-01-08T12:47:48.449Z
      - id: run_a5b278cd9416431db4e6e72ad8ccd7ce
        kind: capture
        status: completed
        reason: confirmed
        message: The login is saved in the profile "club".
        sources: []
        profile: club
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        startUrl: http://127.86.1.1:18601/login
        permissions:
          - read
        limits:
          {
            steps: 200,
            modelCalls: 200,
            toolCalls: 1000,
            pages: 1000,
            textBytes: 16384,
            durationMs: 900000,
            pauseMs: 600000,
            costMicros: 300000,
            idleMs: 300000,
          }
        model: reader
        fence:
          - interception
          - proxy
          - webrtc
        refused: []
        files: []
        usage:
          {
            steps: 0,
            modelCalls: 0,
            toolCalls: 0,
            pages: 0,
            inputTokens: 0,
            cachedInputTokens: 0,
            outputTokens: 0,
            costMicros: 0,
            browserMs: 2437,
          }
        labels: {}
        createdAt: 2027-01-08T12:47:42.103Z
        endedAt: 2027-01-08T12:47:45.011Z
      - id: run_91e5f342ce22a34d996ce12a3343e10e
        kind: question
        status: completed
        reason: answered
        message: Answered, with 1 verified quote.
        answer: At 7 am.
        sources:
          - url: http://127.86.1.1:18601/
            title: Club
            quote: The pool opens at 7 am.
            link: http://127.86.1.1:18601/#:~:text=The%20pool%20opens%20at%207%20am.
        question: When does the pool open?
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        startUrl: http://127.86.1.1:18601/
        permissions:
          - read
          - act
          - screenshot
          - files
        limits:
          {
            steps: 16,
            modelCalls: 16,
            toolCalls: 24,
            pages: 100,
            textBytes: 16384,
            durationMs: 300000,
            pauseMs: 600000,
            costMicros: 300000,
            idleMs: 300000,
          }
        model: compatible/scripted
        fence:
          - interception
          - proxy
          - webrtc
        refused: []
        files:
          - id: file_7e610c86550f4f828d61df981a07c836
            name: hours.csv
            mediaType: text/csv
            bytes: 16
          - id: file_f11c9216eb924324baa68ff8ba1696b0
            name: screenshot.jpg
            mediaType: image/jpeg
            bytes: 10041
        usage:
          {
            steps: 4,
            modelCalls: 4,
            toolCalls: 4,
            pages: 2,
            inputTokens: 11884,
            cachedInputTokens: 0,
            outputTokens: 185,
            costMicros: 12809,
            browserMs: 1929,
          }
        labels: {}
        createdAt: 2027-01-08T12:47:39.194Z
        endedAt: 2027-01-08T12:47:41.941Z
    cursor: null
  /v1/profiles:
    profiles:
      - name: club
        status: signed_in
        kept: { cookies: 1, localStorage: 1, sessionStorage: 0, indexedDB: 0 }
        notKept: []
        refused: []
        origins:
          - http://127.86.1.1:18601
        resourceOrigins: []
        allowWrites: []
        loginUrl: http://127.86.1.1:18601/login
        loginOrigins: []
        signedIn:
          url: http://127.86.1.1:18601/account
          text: Signed in
        savedAt: 2027-01-08T12:47:45.000Z
        checkedAt: 2027-01-08T12:47:45.000Z
        userAgent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.8078.159 Safari/537.36
  /v1/profiles/club/export:
    cookies:
      - name: session
        value: ada
        domain: 127.86.1.1
        path: /
        expires: -1
        httpOnly: true
        secure: false
        sameSite: Lax
    origins:
      - origin: http://127.86.1.1:18601
        localStorage:
          - name: locker
            value: "41"
    userAgent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.8078.159 Safari/537.36
  /v1/presets:
    presets:
      - name: booking
        origins:
          - http://127.86.1.1:18601
        permissions:
          - read
          - act
          - files
        allowWrites:
          - POST http://127.86.1.1:18601/book
        secrets:
          pin:
            origins:
              - http://127.86.1.1:18601
  /v1/strategies:
    strategies:
      - name: opening-time
        origins:
          - http://127.86.1.1:18601
        steps:
          - tool: goto
            input:
              url: http://127.86.1.1:18601/
          - expect:
              selector: p
              pattern: \d+ am
            save: opens
  /v1/schedules/paused:
    name: paused
    cron: 0 8 * * MON
    paused: true
    last:
      dueAt: 2027-01-08T12:47:47.000Z
      runId: run_1e558aa8503a4d1f51e41fc0bad4aff2
    request:
      secrets:
        pin:
          origins:
            - http://127.86.1.1:18601
      strategy: opening-time
  /v1/schedules/due:
    name: due
    cron: 12 48 12 * * *
    nextAt: 2027-01-08T12:48:12.000Z
    request:
      secrets:
        pin:
          origins:
            - http://127.86.1.1:18601
      strategy: opening-time
storage:
  v3/cache/miniflare-CacheObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables: {}
  v3/d1/miniflare-D1DatabaseObject/e7352547963de7050bd7d94658afc4fe78b61811b7815da12d90be8e863abf4d.sqlite:
    schema: |-
      CREATE TABLE d1_migrations (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT UNIQUE,
        applied_at TIMESTAMP DEFAULT CURRENT_TIMESTAMP NOT NULL);
      CREATE TABLE runs (
        owner TEXT NOT NULL,
        created_at TEXT NOT NULL,
        id TEXT NOT NULL,
        status TEXT NOT NULL,
        profile TEXT,
        labels TEXT NOT NULL,
        run TEXT NOT NULL,
        PRIMARY KEY (owner, created_at, id)
      ) WITHOUT ROWID;
      CREATE TABLE saved (
        owner TEXT NOT NULL,
        kind TEXT NOT NULL,
        name TEXT NOT NULL,
        body TEXT NOT NULL,
        updated_at TEXT NOT NULL,
        PRIMARY KEY (owner, kind, name)
      ) WITHOUT ROWID;
      CREATE TABLE chat (
        key TEXT NOT NULL UNIQUE,
        value TEXT NOT NULL,
        saved_at INTEGER NOT NULL
      )
    tables:
      d1_migrations:
        - id: 1
          name: 0001_runs.sql
          applied_at: 2027-01-08 12:47:39
        - id: 2
          name: 0002_saved.sql
          applied_at: 2027-01-08 12:47:39
        - id: 3
          name: 0003_chat.sql
          applied_at: 2027-01-08 12:47:39
      runs:
        - owner: default
          created_at: 2027-01-08T12:47:39.194Z
          id: run_91e5f342ce22a34d996ce12a3343e10e
          status: completed
          profile: null
          labels: "{}"
          run: '{"id":"run_91e5f342ce22a34d996ce12a3343e10e","kind":"question","status":"completed","reason":"answered","message":"Answered, with 1 verified quote.","answer":"At 7 am.","sources":[{"url":"http://127.86.1.1:18601/","title":"Club","quote":"The pool opens at 7 am.","link":"http://127.86.1.1:18601/#:~:text=The%20pool%20opens%20at%207%20am."}],"question":"When does the pool open?","origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"startUrl":"http://127.86.1.1:18601/","permissions":["read","act","screenshot","files"],"limits":{"steps":16,"modelCalls":16,"toolCalls":24,"pages":100,"textBytes":16384,"durationMs":300000,"pauseMs":600000,"costMicros":300000,"idleMs":300000},"model":"compatible/scripted","fence":["interception","proxy","webrtc"],"refused":[],"files":[{"id":"file_7e610c86550f4f828d61df981a07c836","name":"hours.csv","mediaType":"text/csv","bytes":16},{"id":"file_f11c9216eb924324baa68ff8ba1696b0","name":"screenshot.jpg","mediaType":"image/jpeg","bytes":10041}],"usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":11884,"cachedInputTokens":0,"outputTokens":185,"costMicros":12809,"browserMs":1929},"labels":{},"createdAt":"2027-01-08T12:47:39.194Z","endedAt":"2027-01-08T12:47:41.941Z"}'
        - owner: default
          created_at: 2027-01-08T12:47:42.103Z
          id: run_a5b278cd9416431db4e6e72ad8ccd7ce
          status: completed
          profile: club
          labels: "{}"
          run: '{"id":"run_a5b278cd9416431db4e6e72ad8ccd7ce","kind":"capture","status":"completed","reason":"confirmed","message":"The login is saved in the profile \"club\".","sources":[],"profile":"club","origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"startUrl":"http://127.86.1.1:18601/login","permissions":["read"],"limits":{"steps":200,"modelCalls":200,"toolCalls":1000,"pages":1000,"textBytes":16384,"durationMs":900000,"pauseMs":600000,"costMicros":300000,"idleMs":300000},"model":"reader","fence":["interception","proxy","webrtc"],"refused":[],"files":[],"usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":2437},"labels":{},"createdAt":"2027-01-08T12:47:42.103Z","endedAt":"2027-01-08T12:47:45.011Z"}'
        - owner: default
          created_at: 2027-01-08T12:47:47.018Z
          id: run_1e558aa8503a4d1f51e41fc0bad4aff2
          status: completed
          profile: null
          labels: '{"schedule":"paused","dueAt":"2027-01-08T12:47:47.000Z"}'
          run: '{"id":"run_1e558aa8503a4d1f51e41fc0bad4aff2","kind":"strategy","status":"completed","reason":"confirmed","message":"Every step passed.","data":{"opens":"7 am"},"sources":[{"url":"http://127.86.1.1:18601/","title":"Club","quote":"7 am","link":"http://127.86.1.1:18601/#:~:text=7%20am"}],"strategy":"opening-time","origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"startUrl":"http://127.86.1.1:18601/","permissions":["read"],"limits":{"steps":200,"modelCalls":200,"toolCalls":1000,"pages":1000,"textBytes":16384,"durationMs":900000,"pauseMs":600000,"costMicros":300000,"idleMs":300000},"model":"compatible/scripted","fence":["interception","proxy","webrtc"],"refused":[],"files":[],"usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":802},"labels":{"schedule":"paused","dueAt":"2027-01-08T12:47:47.000Z"},"createdAt":"2027-01-08T12:47:47.018Z","endedAt":"2027-01-08T12:47:48.449Z"}'
        - owner: default
          created_at: 2027-01-08T12:47:48.552Z
          id: run_738466bc366d402aa5e77daae732171c
          status: running
          profile: null
          labels: "{}"
          run: '{"id":"run_738466bc366d402aa5e77daae732171c","kind":"session","status":"running","sources":[],"origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"startUrl":"http://127.86.1.1:18601/","permissions":["read"],"limits":{"steps":200,"modelCalls":200,"toolCalls":1000,"pages":1000,"textBytes":16384,"durationMs":900000,"pauseMs":600000,"costMicros":300000,"idleMs":300000},"model":"compatible/scripted","fence":[],"refused":[],"files":[],"usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"labels":{},"createdAt":"2027-01-08T12:47:48.552Z"}'
        - owner: default
          created_at: 2027-01-08T12:47:49.542Z
          id: run_7370d66728d7410daba2e003f0206171
          status: needs_approval
          profile: null
          labels: "{}"
          run: '{"id":"run_7370d66728d7410daba2e003f0206171","kind":"question","status":"needs_approval","sources":[],"pending":{"id":"pending_60aa8c1cf25942a28f5b4a95c5e06257","kind":"write","message":"The page wants to send this request.","method":"POST","url":"http://127.86.1.1:18601/book","body":"pin=[protected]\nfile=","expiresAt":"2027-01-08T12:57:51.577Z"},"question":"Book a lane.","origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"startUrl":"http://127.86.1.1:18601/","permissions":["read","act"],"limits":{"steps":16,"modelCalls":16,"toolCalls":24,"pages":100,"textBytes":16384,"durationMs":300000,"pauseMs":600000,"costMicros":300000,"idleMs":300000},"model":"compatible/scripted","fence":["interception","proxy","webrtc"],"refused":[],"files":[],"usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":5488,"cachedInputTokens":0,"outputTokens":132,"costMicros":6148,"browserMs":1811},"labels":{},"createdAt":"2027-01-08T12:47:49.542Z"}'
      saved:
        - owner: default
          kind: preset
          name: booking
          body: '{"shown":{"origins":["http://127.86.1.1:18601"],"permissions":["read","act","files"],"allowWrites":["POST http://127.86.1.1:18601/book"],"secrets":{"pin":{"origins":["http://127.86.1.1:18601"]}}},"sealed":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..lPzDBa1OKeUA1dh-.JYH1VL1jXU1JOlxYk6V6RY8FjtryQGnockT7xaXoM9qaC4czFamGbwTOx_OQDSzMUMnGAoL9jN-Vt6LvJRf2yHQh4bwhGr_EL1NbkE_u6l_Mwacm5rLM7IPk53xfWGajk8z-1x-RiuYwXiPbKjpvhvijBukq2wBdP4rRzMx8KcxaZsrxEJSWiLf4J1RA3LCxWgpGDNoJ4FQQuh-FCY_9BBkOCzk-wT5CiwSibrH-PcOr0hBo2w_NnM--vLqFTWMwTvHq4zijzPwdOYER6Pug9eVxQ5vl.xcV5EmMYlK_rcP96fOwflg"}'
          updated_at: 2027-01-08T12:47:45.065Z
        - owner: default
          kind: profile
          name: club
          body: '{"name":"club","status":"signed_in","kept":{"cookies":1,"localStorage":1,"sessionStorage":0,"indexedDB":0},"notKept":[],"refused":[],"origins":["http://127.86.1.1:18601"],"resourceOrigins":[],"allowWrites":[],"loginUrl":"http://127.86.1.1:18601/login","loginOrigins":[],"signedIn":{"url":"http://127.86.1.1:18601/account","text":"Signed in"},"savedAt":"2027-01-08T12:47:45.000Z","checkedAt":"2027-01-08T12:47:45.000Z","userAgent":"Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.8078.159 Safari/537.36"}'
          updated_at: 2027-01-08T12:47:45.019Z
        - owner: default
          kind: strategy
          name: opening-time
          body: '{"origins":["http://127.86.1.1:18601"],"steps":[{"tool":"goto","input":{"url":"http://127.86.1.1:18601/"}},{"expect":{"selector":"p","pattern":"\\d+ am"},"save":"opens"}]}'
          updated_at: 2027-01-08T12:47:45.121Z
  v3/d1/miniflare-D1DatabaseObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables: {}
  v3/do/ambit-GateObject/fa7843714ebdca6e56f7fac15a89b900dfbb27a8d0cb75f382f0fd516aea2044.sqlite:
    schema: |-
      CREATE TABLE leases (slot INTEGER PRIMARY KEY, run_id TEXT, owner TEXT, provider TEXT, handle TEXT, due_at INTEGER, attempts INTEGER);
      CREATE TABLE queue (run_id TEXT PRIMARY KEY, owner TEXT, since INTEGER, ready INTEGER) WITHOUT ROWID;
      CREATE TABLE turns (owner TEXT PRIMARY KEY, turn INTEGER) WITHOUT ROWID;
      CREATE TABLE spend (owner TEXT PRIMARY KEY, day TEXT, micros INTEGER) WITHOUT ROWID;
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      leases:
        - slot: 0
          run_id: run_738466bc366d402aa5e77daae732171c
          owner: default
          provider: cloudflare
          handle: eaf06ed9-ee50-46d8-8f20-614a3baac279
          due_at: 1799412528598
          attempts: 0
        - slot: 1
          run_id: run_7370d66728d7410daba2e003f0206171
          owner: default
          provider: cloudflare
          handle: 60f44be1-c54d-4e8d-a277-7e85e8b7640e
          due_at: 1799412529547
          attempts: 0
      turns:
        - owner: default
          turn: 5
      spend:
        - owner: default
          day: 2027-01-08
          micros: 18957
      _cf_KV:
        - key: "probe cloudflare "
          value:
            works: true
            at: 1799412459973
        - key: version
          value: 1
      _cf_METADATA:
        - key: 1
          value: "1799412522126000000"
  v3/do/ambit-GateObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables:
      _cf_ALARM:
        - actor_id: fa7843714ebdca6e56f7fac15a89b900dfbb27a8d0cb75f382f0fd516aea2044
          scheduled_time: "1799412522126000000"
          actor_name: gate
  v3/do/ambit-ProfileObject/800587b6e3ccb884b7a91dd2e82c658350008b422afe9a1b6b1d902d9a1eb831.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID
    tables:
      _cf_KV:
        - key: good
          value: eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..WoDSKxNSer3alATQ.tshQaTnFMq77SVZfdkJqXx67GVVml344T3FnedlzJ00spAFUpQYBIiL3anhBC3QpYO_tddGwyd2RleCqbaAeXmRKCvEhOxoQp-BatsGp0AfiV2a255MSkOe3-1TPuJkV37seS4j-vNtOgPsItKyi4vKPGfflWQYVV9yXXNCWIcdLQheZvQpD6ll9EDipu0uqdtitioKWl_1F-gw-vKs6xlxQKQz3Mdp3j23IW0MOqgpO0dYp2yIb0qyBelA0xGLqh4TcjruMhBH7cXrGXp8EXX78G4cARo4WQmIq48ERWZHqPAn4RrB3F_y_hHWz.k7UPBjYhe692zgOKwdVkLw
        - key: profile
          value:
            edition: 4e896a1b-bfa7-45f5-ae5b-9e5d2cdf8a9f
            owner: default
            profile:
              name: club
              status: signed_in
              kept: { cookies: 1, localStorage: 1, sessionStorage: 0, indexedDB: 0 }
              notKept: []
              refused: []
              origins:
                - http://127.86.1.1:18601
              resourceOrigins: []
              allowWrites: []
              loginUrl: http://127.86.1.1:18601/login
              loginOrigins: []
              signedIn:
                url: http://127.86.1.1:18601/account
                text: Signed in
              savedAt: 2027-01-08T12:47:45.000Z
              checkedAt: 2027-01-08T12:47:45.000Z
              userAgent: Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) HeadlessChrome/156.0.8078.159 Safari/537.36
            lastCapture: run_a5b278cd9416431db4e6e72ad8ccd7ce
            doubtsLatest: false
        - key: turns
          value:
            runIds: []
            heardAt: 1799412465019
  v3/do/ambit-ProfileObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables: {}
  v3/do/ambit-RunObject/15712b3999439525b77e9bc45a0b7b1187d2c1eab0434c2e50074eb27109f3d1.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT);
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      _cf_KV:
        - key: ended
          value:
            outcome:
              reason: confirmed
              message: Every step passed.
              data:
                opens: 7 am
              sources:
                - url: http://127.86.1.1:18601/
                  title: Club
                  quote: 7 am
                  link: http://127.86.1.1:18601/#:~:text=7%20am
            at: 1799412468449
            isClean: true
        - key: run
          value:
            id: run_1e558aa8503a4d1f51e41fc0bad4aff2
            owner: default
            spec:
              kind: strategy
              strategy: opening-time
              scope:
                origins:
                  - http://127.86.1.1:18601
                resourceOrigins: []
                forbidden:
                  - http://127.0.0.1:38767
              startUrl: http://127.86.1.1:18601/
              permissions:
                - read
              limits:
                {
                  steps: 200,
                  modelCalls: 200,
                  toolCalls: 1000,
                  pages: 1000,
                  textBytes: 16384,
                  durationMs: 900000,
                  pauseMs: 600000,
                  costMicros: 300000,
                  idleMs: 300000,
                }
              model: compatible/scripted
              allowWrites: []
              browser: {}
              watch: view
              labels:
                schedule: paused
                dueAt: 2027-01-08T12:47:47.000Z
              serviceOrigin: http://127.0.0.1:38767
            requestHash: dcae0a0fd3a784dcb6ce9cc7891a2f76258ac8d6074c5dd25fbfd586190f3393
            attachments:
              strategy:
                strategy:
                  origins:
                    - http://127.86.1.1:18601
                  steps:
                    - tool: goto
                      input:
                        url: http://127.86.1.1:18601/
                    - expect:
                        selector: p
                        pattern: \d+ am
                      save: opens
                input: {}
                dryRun: false
            createdAt: 1799412467018
        - key: strategy
          value:
            step: 1
            hasCommitted: false
            hasUsedOwnTool: false
            data:
              opens: 7 am
        - key: version
          value: 1
        - key: writes
          value:
            checking: true
      journal:
        - id: 1
          type: status
          at: 1799412467019
          state: '{"status":"queued","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0}'
          event: '{"type":"status","status":"queued"}'
          notes: "{}"
        - id: 2
          type: status
          at: 1799412467036
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412467036}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 3
          type: browser
          at: 1799412467647
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412467036,"browserSince":1799412467647}'
          event: '{"type":"browser","state":"opened","fence":["interception","proxy","webrtc"]}'
          notes: "{}"
        - id: 4
          type: tool_call
          at: 1799412467650
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412467036,"browserSince":1799412467647}'
          event: '{"type":"tool_call","callId":"step_0_0aeb2c03","tool":"goto","input":{"url":"http://127.86.1.1:18601/"},"by":"strategy"}'
          notes: "{}"
        - id: 5
          type: tool_result
          at: 1799412468424
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412467036,"browserSince":1799412467647}'
          event: '{"type":"tool_result","callId":"step_0_0aeb2c03","tool":"goto","result":{"ok":true,"text":"# Club\n\nThe pool opens at 7 am.\n\n[Hours](hours.csv)","url":"http://127.86.1.1:18601/","title":"Club","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"Club\nThe pool opens at 7 am.\nHours\n"}]}'
        - id: 6
          type: tool_call
          at: 1799412468424
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412467036,"browserSince":1799412467647}'
          event: '{"type":"tool_call","callId":"step_1_0e91572f","tool":"expect","input":{"selector":"p","pattern":"\\d+ am"},"by":"strategy"}'
          notes: "{}"
        - id: 7
          type: tool_result
          at: 1799412468448
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412467036,"browserSince":1799412467647}'
          event: '{"type":"tool_result","callId":"step_1_0e91572f","tool":"expect","result":{"ok":true,"text":"As expected: /\\d+ am/ in \"p\".","url":"http://127.86.1.1:18601/","title":"Club","data":{"match":"7 am"}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"7 am"}]}'
        - id: 8
          type: status
          at: 1799412468449
          state: '{"status":"completed","usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":802},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":1413}'
          event: '{"type":"status","status":"completed","reason":"confirmed","message":"Every step passed."}'
          notes: "{}"
      _cf_METADATA:
        - key: 1
          value: "1799412477036000000"
  v3/do/ambit-RunObject/1a25e6a807e7fb72d1f1b4019842a6f58dea2db95ce3bade8726afd7520367a9.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT);
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      _cf_KV:
        - key: counter
          value: { value: 2 }
        - key: links
          value:
            - id: link_d246fcbc569d408e96d65837ff649493
              mode: view
              hash: b0e01b4a58629a5ab5f03d761a3dbc06e371f30f5c3b4d00f5fec4ccdb1d995c
              expiresAt: 1799498868556
        - key: run
          value:
            id: run_738466bc366d402aa5e77daae732171c
            owner: default
            spec:
              kind: session
              scope:
                origins:
                  - http://127.86.1.1:18601
                resourceOrigins: []
                forbidden:
                  - http://127.0.0.1:38767
              startUrl: http://127.86.1.1:18601/
              permissions:
                - read
              limits:
                {
                  steps: 200,
                  modelCalls: 200,
                  toolCalls: 1000,
                  pages: 1000,
                  textBytes: 16384,
                  durationMs: 900000,
                  pauseMs: 600000,
                  costMicros: 300000,
                  idleMs: 300000,
                }
              model: compatible/scripted
              allowWrites: []
              browser: {}
              watch: view
              labels: {}
              serviceOrigin: http://127.0.0.1:38767
            requestHash: ""
            attachments: {}
            createdAt: 1799412468552
        - key: version
          value: 1
      journal:
        - id: 1
          type: status
          at: 1799412468556
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412468556}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 2
          type: tool_call
          at: 1799412468590
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412468556}'
          event: '{"type":"tool_call","callId":"call_0d6248e135744ca8b359820819fb9573","tool":"goto","input":{"url":"http://127.86.1.1:18601/"},"by":"caller"}'
          notes: "{}"
        - id: 3
          type: browser
          at: 1799412468856
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"browser","state":"opened","fence":["interception","proxy","webrtc"]}'
          notes: "{}"
        - id: 4
          type: tool_result
          at: 1799412469490
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"tool_result","callId":"call_0d6248e135744ca8b359820819fb9573","tool":"goto","result":{"ok":true,"text":"# Club\n\nThe pool opens at 7 am.\n\n[Hours](hours.csv)","url":"http://127.86.1.1:18601/","title":"Club","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"Club\nThe pool opens at 7 am.\nHours\n"}]}'
        - id: 5
          type: tool_call
          at: 1799412469498
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"tool_call","callId":"call_60188c5fca894a9484935dd999052c4b","tool":"count","input":{},"by":"caller"}'
          notes: "{}"
        - id: 6
          type: tool_result
          at: 1799412469498
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":2,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"tool_result","callId":"call_60188c5fca894a9484935dd999052c4b","tool":"count","result":{"ok":true,"text":"Counted.","url":"http://127.86.1.1:18601/","title":"Club","data":{"value":1}}}'
          notes: "{}"
        - id: 7
          type: tool_call
          at: 1799412469508
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":3,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"tool_call","callId":"call_a4c0eb32323043569b38b88c10086085","tool":"count","input":{},"by":"caller"}'
          notes: "{}"
        - id: 8
          type: tool_result
          at: 1799412469509
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":3,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412468556,"browserSince":1799412468856}'
          event: '{"type":"tool_result","callId":"call_a4c0eb32323043569b38b88c10086085","tool":"count","result":{"ok":true,"text":"Counted.","url":"http://127.86.1.1:18601/","title":"Club","data":{"value":2}}}'
          notes: "{}"
      _cf_METADATA:
        - key: 1
          value: "1799412478556000000"
  v3/do/ambit-RunObject/1ac847cbfe59ec83a5e08b55726f513d445b3b0c0a6b66e4fd5b3c8b4e73a273.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT);
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      _cf_KV:
        - key: ended
          value:
            outcome:
              reason: confirmed
              message: The login is saved in the profile "club".
              sources: []
            at: 1799412465011
            isClean: true
        - key: run
          value:
            id: run_a5b278cd9416431db4e6e72ad8ccd7ce
            owner: default
            spec:
              kind: capture
              profile: club
              scope:
                origins:
                  - http://127.86.1.1:18601
                resourceOrigins: []
                forbidden:
                  - http://127.0.0.1:38767
              startUrl: http://127.86.1.1:18601/login
              permissions:
                - read
              limits:
                {
                  steps: 200,
                  modelCalls: 200,
                  toolCalls: 1000,
                  pages: 1000,
                  textBytes: 16384,
                  durationMs: 900000,
                  pauseMs: 600000,
                  costMicros: 300000,
                  idleMs: 300000,
                }
              model: reader
              allowWrites: []
              browser: {}
              watch: none
              labels: {}
              serviceOrigin: http://127.0.0.1:38767
            requestHash: ""
            attachments: {}
            createdAt: 1799412462103
        - key: version
          value: 1
      journal:
        - id: 1
          type: status
          at: 1799412462104
          state: '{"status":"queued","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0}'
          event: '{"type":"status","status":"queued"}'
          notes: "{}"
        - id: 2
          type: status
          at: 1799412462137
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412462137}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 3
          type: browser
          at: 1799412462574
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412462137,"browserSince":1799412462574}'
          event: '{"type":"browser","state":"opened","fence":["interception","proxy","webrtc"]}'
          notes: "{}"
        - id: 4
          type: status
          at: 1799412463470
          state: '{"status":"needs_handoff","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":1333,"browserSince":1799412462574}'
          event: '{"type":"status","status":"needs_handoff","pending":{"id":"pending_a4abab13f324434c848431d0016f0030","kind":"login","message":"Sign in, and then finish.","url":"http://127.86.1.1:18601/login","expiresAt":"2027-01-08T12:57:43.470Z"}}'
          notes: "{}"
        - id: 5
          type: status
          at: 1799412464315
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":1333,"runningSince":1799412464315,"browserSince":1799412462574}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 6
          type: status
          at: 1799412465012
          state: '{"status":"completed","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":2437},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":2030}'
          event: '{"type":"status","status":"completed","reason":"confirmed","message":"The login is saved in the profile \"club\"."}'
          notes: "{}"
      _cf_METADATA:
        - key: 1
          value: "1802004465011000000"
  v3/do/ambit-RunObject/852f8ee68228330da947bc0649b201500523ee940ea64919d9d0977277446dd1.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT);
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      _cf_KV:
        - key: ended
          value:
            outcome:
              reason: answered
              message: Answered, with 1 verified quote.
              answer: At 7 am.
              sources:
                - url: http://127.86.1.1:18601/
                  title: Club
                  quote: The pool opens at 7 am.
                  link: http://127.86.1.1:18601/#:~:text=The%20pool%20opens%20at%207%20am.
            at: 1799412461941
            isClean: true
        - key: kept
          value:
            - 2
            - 10057
        - key: refsReserved
          value: 1002
        - key: run
          value:
            id: run_91e5f342ce22a34d996ce12a3343e10e
            owner: default
            spec:
              kind: question
              question: When does the pool open?
              scope:
                origins:
                  - http://127.86.1.1:18601
                resourceOrigins: []
                forbidden:
                  - http://127.0.0.1:38767
              startUrl: http://127.86.1.1:18601/
              permissions:
                - read
                - act
                - screenshot
                - files
              limits:
                {
                  steps: 16,
                  modelCalls: 16,
                  toolCalls: 24,
                  pages: 100,
                  textBytes: 16384,
                  durationMs: 300000,
                  pauseMs: 600000,
                  costMicros: 300000,
                  idleMs: 300000,
                }
              model: compatible/scripted
              allowWrites: []
              browser: {}
              watch: view
              labels: {}
              serviceOrigin: http://127.0.0.1:38767
            requestHash: 9c4f995b63a33e2bcbe7d69cff708b4cb21f0df84b0f42a0d1a4cb4e7c75a3c6
            attachments: {}
            createdAt: 1799412459194
        - key: version
          value: 1
        - key: writes
          value:
            acted: true
            checking: true
      journal:
        - id: 1
          type: status
          at: 1799412459197
          state: '{"status":"queued","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0}'
          event: '{"type":"status","status":"queued"}'
          notes: "{}"
        - id: 2
          type: status
          at: 1799412459217
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412459217}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 3
          type: tool_call
          at: 1799412459219
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412459217}'
          event: '{"type":"tool_call","callId":"opening","tool":"snapshot","input":{},"by":"model"}'
          notes: "{}"
        - id: 4
          type: browser
          at: 1799412460012
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"browser","state":"opened","fence":["interception","proxy","webrtc"]}'
          notes: "{}"
        - id: 5
          type: tool_result
          at: 1799412460633
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_result","callId":"opening","tool":"snapshot","result":{"ok":true,"text":"[Scrolled 0 of 0 px.]\n- heading \"Club\"\n- text: The pool opens at 7 am.\n- link \"Hours\" [ref=e1]","url":"http://127.86.1.1:18601/","title":"Club","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"\nClub\nThe pool opens at 7 am.\nHours"}]}'
        - id: 6
          type: model_call
          at: 1799412460652
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":28132,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":28132}'
          notes: "{}"
        - id: 7
          type: model_result
          at: 1799412460734
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":1,"pages":1,"inputTokens":1980,"cachedInputTokens":0,"outputTokens":43,"costMicros":2195,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_48fff8c3","tool":"goto","input":{"url":"http://127.86.1.1:18601/"}}],"costMicros":2195}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_48fff8c3","toolName":"goto","input":{"url":"http://127.86.1.1:18601/"}}]}],"inputTokens":1980}}'
        - id: 8
          type: tool_call
          at: 1799412460740
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":2,"pages":1,"inputTokens":1980,"cachedInputTokens":0,"outputTokens":43,"costMicros":2195,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_call","callId":"call_48fff8c3","tool":"goto","input":{"url":"http://127.86.1.1:18601/"},"by":"model"}'
          notes: "{}"
        - id: 9
          type: tool_result
          at: 1799412460848
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":2,"pages":2,"inputTokens":1980,"cachedInputTokens":0,"outputTokens":43,"costMicros":2195,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_result","callId":"call_48fff8c3","tool":"goto","result":{"ok":true,"text":"# Club\n\nThe pool opens at 7 am.\n\n[Hours](hours.csv)","url":"http://127.86.1.1:18601/","title":"Club","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"Club\nThe pool opens at 7 am.\nHours\n"}]}'
        - id: 10
          type: model_call
          at: 1799412460863
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":2,"pages":2,"inputTokens":1980,"cachedInputTokens":0,"outputTokens":43,"costMicros":25042,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":22847}'
          notes: "{}"
        - id: 11
          type: model_result
          at: 1799412460875
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":2,"pages":2,"inputTokens":4044,"cachedInputTokens":0,"outputTokens":86,"costMicros":4474,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_d0b4f12c","tool":"click","input":{"role":"link","name":"Hours"}}],"costMicros":2279}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_d0b4f12c","toolName":"click","input":{"role":"link","name":"Hours"}}]}],"inputTokens":2064}}'
        - id: 12
          type: tool_call
          at: 1799412460878
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":3,"pages":2,"inputTokens":4044,"cachedInputTokens":0,"outputTokens":86,"costMicros":4474,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_call","callId":"call_d0b4f12c","tool":"click","input":{"role":"link","name":"Hours"},"by":"model"}'
          notes: "{}"
        - id: 13
          type: file
          at: 1799412460915
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":3,"pages":2,"inputTokens":4044,"cachedInputTokens":0,"outputTokens":86,"costMicros":4474,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"file","file":{"id":"file_7e610c86550f4f828d61df981a07c836","name":"hours.csv","mediaType":"text/csv","bytes":16}}'
          notes: "{}"
        - id: 14
          type: tool_result
          at: 1799412461731
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":3,"pages":2,"inputTokens":4044,"cachedInputTokens":0,"outputTokens":86,"costMicros":4474,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_result","callId":"call_d0b4f12c","tool":"click","result":{"ok":true,"text":"[Download: hours.csv (text/csv). It is kept as file_7e610c86550f4f828d61df981a07c836 (16 bytes).]\nClicked link \"Hours\".\n[Nothing on the page changed.]\n[The text of hours.csv, at http://127.86.1.1:18601/hours.csv]\n```\nday,opens\nMon,7\n```","url":"http://127.86.1.1:18601/","title":"Club","data":{"target":{"role":"link","name":"Hours"},"files":[{"id":"file_7e610c86550f4f828d61df981a07c836","name":"hours.csv","mediaType":"text/csv","bytes":16}]}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/hours.csv","title":"hours.csv","text":"day,opens\nMon,7\n"}]}'
        - id: 15
          type: model_call
          at: 1799412461745
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":3,"pages":2,"inputTokens":4044,"cachedInputTokens":0,"outputTokens":86,"costMicros":27593,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":23119}'
          notes: "{}"
        - id: 16
          type: model_result
          at: 1799412461762
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":3,"pages":2,"inputTokens":6240,"cachedInputTokens":0,"outputTokens":122,"costMicros":6850,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_401da75f","tool":"screenshot","input":{}}],"costMicros":2376}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_401da75f","toolName":"screenshot","input":{}}]}],"inputTokens":2196}}'
        - id: 17
          type: tool_call
          at: 1799412461765
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":6240,"cachedInputTokens":0,"outputTokens":122,"costMicros":6850,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_call","callId":"call_401da75f","tool":"screenshot","input":{},"by":"model"}'
          notes: "{}"
        - id: 18
          type: file
          at: 1799412461887
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":6240,"cachedInputTokens":0,"outputTokens":122,"costMicros":6850,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"file","file":{"id":"file_f11c9216eb924324baa68ff8ba1696b0","name":"screenshot.jpg","mediaType":"image/jpeg","bytes":10041}}'
          notes: "{}"
        - id: 19
          type: tool_result
          at: 1799412461893
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":6240,"cachedInputTokens":0,"outputTokens":122,"costMicros":6850,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_result","callId":"call_401da75f","tool":"screenshot","result":{"ok":true,"text":"Screenshot file_f11c9216eb924324baa68ff8ba1696b0, 1280×720.","url":"http://127.86.1.1:18601/","title":"Club","data":{"file":{"id":"file_f11c9216eb924324baa68ff8ba1696b0","name":"screenshot.jpg","mediaType":"image/jpeg","bytes":10041},"width":1280,"height":720},"image":{"id":"file_f11c9216eb924324baa68ff8ba1696b0","name":"screenshot.jpg","mediaType":"image/jpeg","bytes":10041}}}'
          notes: "{}"
        - id: 20
          type: model_call
          at: 1799412461914
          state: '{"status":"running","usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":6240,"cachedInputTokens":0,"outputTokens":122,"costMicros":46315,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":39465}'
          notes: "{}"
        - id: 21
          type: model_result
          at: 1799412461931
          state: '{"status":"running","usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":11884,"cachedInputTokens":0,"outputTokens":185,"costMicros":12809,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_679ea0c7","tool":"answer","input":{"answer":"At 7 am.","sources":[{"url":"http://127.86.1.1:18601/","quote":"The pool opens at 7 am."}]}}],"costMicros":5959}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_679ea0c7","toolName":"answer","input":{"answer":"At 7 am.","sources":[{"url":"http://127.86.1.1:18601/","quote":"The pool opens at 7 am."}]}}]}],"inputTokens":5644}}'
        - id: 22
          type: tool_call
          at: 1799412461937
          state: '{"status":"running","usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":11884,"cachedInputTokens":0,"outputTokens":185,"costMicros":12809,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_call","callId":"call_679ea0c7","tool":"answer","input":{"answer":"At 7 am.","sources":[{"url":"http://127.86.1.1:18601/","quote":"The pool opens at 7 am."}]},"by":"model"}'
          notes: "{}"
        - id: 23
          type: tool_result
          at: 1799412461940
          state: '{"status":"running","usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":11884,"cachedInputTokens":0,"outputTokens":185,"costMicros":12809,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412459217,"browserSince":1799412460012}'
          event: '{"type":"tool_result","callId":"call_679ea0c7","tool":"answer","result":{"ok":true,"text":"Answered, with 1 verified quote.","url":"http://127.86.1.1:18601/","title":"Club"}}'
          notes: '{"outcome":{"reason":"answered","message":"Answered, with 1 verified quote.","answer":"At 7 am.","sources":[{"url":"http://127.86.1.1:18601/","title":"Club","quote":"The pool opens at 7 am.","link":"http://127.86.1.1:18601/#:~:text=The%20pool%20opens%20at%207%20am."}]}}'
        - id: 24
          type: status
          at: 1799412461966
          state: '{"status":"completed","usage":{"steps":4,"modelCalls":4,"toolCalls":4,"pages":2,"inputTokens":11884,"cachedInputTokens":0,"outputTokens":185,"costMicros":12809,"browserMs":1929},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":2749}'
          event: '{"type":"status","status":"completed","reason":"answered","message":"Answered, with 1 verified quote."}'
          notes: "{}"
      _cf_METADATA:
        - key: 1
          value: "1802004461941000000"
  v3/do/ambit-RunObject/e2200eac64d0fddbe5b73a3acba63aa0ca723352353d6f974e12d83ffcf4c7e2.sqlite:
    schema: |-
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE journal (id INTEGER PRIMARY KEY, type TEXT, at INTEGER, state TEXT, event TEXT, notes TEXT);
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      _cf_KV:
        - key: links
          value:
            - id: link_c359d32646614eb6a07282a2d896f4d5
              mode: view
              hash: 185e8b5dafdf7e96a6d4f3c7bb8a5c6d2f7306396b2043dba901dfbbcc03c164
              expiresAt: 1799498869543
        - key: refsReserved
          value: 1002
        - key: run
          value:
            id: run_7370d66728d7410daba2e003f0206171
            owner: default
            spec:
              kind: question
              question: Book a lane.
              scope:
                origins:
                  - http://127.86.1.1:18601
                resourceOrigins: []
                forbidden:
                  - http://127.0.0.1:38767
              startUrl: http://127.86.1.1:18601/
              permissions:
                - read
                - act
              limits:
                {
                  steps: 16,
                  modelCalls: 16,
                  toolCalls: 24,
                  pages: 100,
                  textBytes: 16384,
                  durationMs: 300000,
                  pauseMs: 600000,
                  costMicros: 300000,
                  idleMs: 300000,
                }
              model: compatible/scripted
              allowWrites: []
              browser: {}
              watch: view
              labels: {}
              serviceOrigin: http://127.0.0.1:38767
            requestHash: ""
            attachments: {}
            createdAt: 1799412469542
        - key: secrets
          value: eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..9iQzbQO1sWAFqcr8.XEVFEBPjyF8uSRGij1EynUeZl4mXT7FiN584lBrCAwwDRB9kM8hYF4qK4pq03PBtOv3KCOWteAKuD50MksFRp025k_fL9Qs8NXB5zZpTeOHlKvSjFFgtc-iAeX7ORnoXcA.ti3SwXsMcs9FMHLfHV68OA
        - key: version
          value: 1
        - key: writes
          value:
            acted: true
            checking: true
      journal:
        - id: 1
          type: status
          at: 1799412469542
          state: '{"status":"queued","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0}'
          event: '{"type":"status","status":"queued"}'
          notes: "{}"
        - id: 2
          type: status
          at: 1799412469551
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":0,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412469551}'
          event: '{"type":"status","status":"running"}'
          notes: "{}"
        - id: 3
          type: tool_call
          at: 1799412469551
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":[],"refused":[],"activeMs":0,"runningSince":1799412469551}'
          event: '{"type":"tool_call","callId":"opening","tool":"snapshot","input":{},"by":"model"}'
          notes: "{}"
        - id: 4
          type: browser
          at: 1799412469766
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":0,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"browser","state":"opened","fence":["interception","proxy","webrtc"]}'
          notes: "{}"
        - id: 5
          type: tool_result
          at: 1799412470469
          state: '{"status":"running","usage":{"steps":0,"modelCalls":0,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":0,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_result","callId":"opening","tool":"snapshot","result":{"ok":true,"text":"[Scrolled 0 of 0 px.]\n- heading \"Club\"\n- text: The pool opens at 7 am.\n- link \"Hours\" [ref=e1]","url":"http://127.86.1.1:18601/","title":"Club","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/","title":"Club","text":"\nClub\nThe pool opens at 7 am.\nHours"}]}'
        - id: 6
          type: model_call
          at: 1799412470476
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":1,"pages":1,"inputTokens":0,"cachedInputTokens":0,"outputTokens":0,"costMicros":27325,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":27325}'
          notes: "{}"
        - id: 7
          type: model_result
          at: 1799412470500
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":1,"pages":1,"inputTokens":1752,"cachedInputTokens":0,"outputTokens":44,"costMicros":1972,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_99205cf5","tool":"goto","input":{"url":"http://127.86.1.1:18601/book"}}],"costMicros":1972}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_99205cf5","toolName":"goto","input":{"url":"http://127.86.1.1:18601/book"}}]}],"inputTokens":1752}}'
        - id: 8
          type: tool_call
          at: 1799412470512
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":2,"pages":1,"inputTokens":1752,"cachedInputTokens":0,"outputTokens":44,"costMicros":1972,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_call","callId":"call_99205cf5","tool":"goto","input":{"url":"http://127.86.1.1:18601/book"},"by":"model"}'
          notes: "{}"
        - id: 9
          type: tool_result
          at: 1799412470739
          state: '{"status":"running","usage":{"steps":1,"modelCalls":1,"toolCalls":2,"pages":2,"inputTokens":1752,"cachedInputTokens":0,"outputTokens":44,"costMicros":1972,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_result","callId":"call_99205cf5","tool":"goto","result":{"ok":true,"text":"Book","url":"http://127.86.1.1:18601/book","title":"","data":{}}}'
          notes: '{"shown":[{"url":"http://127.86.1.1:18601/book","title":"","text":"Book\n"}]}'
        - id: 10
          type: model_call
          at: 1799412470755
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":2,"pages":2,"inputTokens":1752,"cachedInputTokens":0,"outputTokens":44,"costMicros":24548,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":22576}'
          notes: "{}"
        - id: 11
          type: model_result
          at: 1799412470777
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":2,"pages":2,"inputTokens":3576,"cachedInputTokens":0,"outputTokens":92,"costMicros":4036,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_24b2e22e","tool":"fill","input":{"fields":[{"selector":"#pin","secret":"pin"}]}}],"costMicros":2064}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_24b2e22e","toolName":"fill","input":{"fields":[{"selector":"#pin","secret":"pin"}]}}]}],"inputTokens":1824}}'
        - id: 12
          type: tool_call
          at: 1799412470789
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":3,"pages":2,"inputTokens":3576,"cachedInputTokens":0,"outputTokens":92,"costMicros":4036,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_call","callId":"call_24b2e22e","tool":"fill","input":{"fields":[{"selector":"#pin","secret":"pin"}]},"by":"model"}'
          notes: "{}"
        - id: 13
          type: tool_result
          at: 1799412471025
          state: '{"status":"running","usage":{"steps":2,"modelCalls":2,"toolCalls":3,"pages":2,"inputTokens":3576,"cachedInputTokens":0,"outputTokens":92,"costMicros":4036,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_result","callId":"call_24b2e22e","tool":"fill","result":{"ok":true,"text":"Filled 1 field.\n- textbox \"Code\" [ref=e2] [filled]","url":"http://127.86.1.1:18601/book","title":"","data":{"targets":[{"role":"textbox","name":"Code"}]}}}'
          notes: '{"shown":[]}'
        - id: 14
          type: model_call
          at: 1799412471041
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":3,"pages":2,"inputTokens":3576,"cachedInputTokens":0,"outputTokens":92,"costMicros":26742,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_call","model":"compatible/scripted","reservedMicros":22706}'
          notes: "{}"
        - id: 15
          type: model_result
          at: 1799412471055
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":3,"pages":2,"inputTokens":5488,"cachedInputTokens":0,"outputTokens":132,"costMicros":6148,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"model_result","model":"compatible/scripted","text":"","calls":[{"callId":"call_564ba3e7","tool":"click","input":{"selector":"button"}}],"costMicros":2112}'
          notes: '{"reply":{"messages":[{"role":"assistant","content":[{"type":"tool-call","toolCallId":"call_564ba3e7","toolName":"click","input":{"selector":"button"}}]}],"inputTokens":1912}}'
        - id: 16
          type: tool_call
          at: 1799412471067
          state: '{"status":"running","usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":5488,"cachedInputTokens":0,"outputTokens":132,"costMicros":6148,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":0,"runningSince":1799412469551,"browserSince":1799412469766}'
          event: '{"type":"tool_call","callId":"call_564ba3e7","tool":"click","input":{"selector":"button"},"by":"model"}'
          notes: "{}"
        - id: 17
          type: status
          at: 1799412471577
          state: '{"status":"needs_approval","usage":{"steps":3,"modelCalls":3,"toolCalls":4,"pages":2,"inputTokens":5488,"cachedInputTokens":0,"outputTokens":132,"costMicros":6148,"browserMs":0},"fence":["interception","proxy","webrtc"],"refused":[],"activeMs":2026,"browserSince":1799412469766}'
          event: '{"type":"status","status":"needs_approval","pending":{"id":"pending_60aa8c1cf25942a28f5b4a95c5e06257","kind":"write","message":"The page wants to send this request.","method":"POST","url":"http://127.86.1.1:18601/book","body":"pin=[protected]\nfile=","expiresAt":"2027-01-08T12:57:51.577Z"}}'
          notes: "{}"
      _cf_METADATA:
        - key: 1
          value: "1799412479551000000"
  v3/do/ambit-RunObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables:
      _cf_ALARM:
        - actor_id: 15712b3999439525b77e9bc45a0b7b1187d2c1eab0434c2e50074eb27109f3d1
          scheduled_time: "1799412477036000000"
          actor_name: run_1e558aa8503a4d1f51e41fc0bad4aff2
        - actor_id: 1a25e6a807e7fb72d1f1b4019842a6f58dea2db95ce3bade8726afd7520367a9
          scheduled_time: "1799412478556000000"
          actor_name: run_738466bc366d402aa5e77daae732171c
        - actor_id: 1ac847cbfe59ec83a5e08b55726f513d445b3b0c0a6b66e4fd5b3c8b4e73a273
          scheduled_time: "1802004465011000000"
          actor_name: run_a5b278cd9416431db4e6e72ad8ccd7ce
        - actor_id: 852f8ee68228330da947bc0649b201500523ee940ea64919d9d0977277446dd1
          scheduled_time: "1802004461941000000"
          actor_name: run_91e5f342ce22a34d996ce12a3343e10e
        - actor_id: e2200eac64d0fddbe5b73a3acba63aa0ca723352353d6f974e12d83ffcf4c7e2
          scheduled_time: "1799412479551000000"
          actor_name: run_7370d66728d7410daba2e003f0206171
  v3/do/ambit-ScheduleObject/b62dabf5eaf1efc1bc2e39895c2ad5afc3c5139bbbe470c7f6ceeec2661251e3.sqlite:
    schema: |-
      CREATE TABLE schedules (name TEXT PRIMARY KEY, wake_at INTEGER, body TEXT);
      CREATE INDEX schedules_by_wake_at ON schedules (wake_at);
      CREATE TABLE _cf_KV (
              key TEXT PRIMARY KEY,
              value BLOB
            ) WITHOUT ROWID;
      CREATE TABLE _cf_METADATA (
              key INTEGER PRIMARY KEY,
              value BLOB
            )
    tables:
      schedules:
        - name: paused
          wake_at: null
          body: '{"cron":"0 8 * * MON","request":{"shown":{"secrets":{"pin":{"origins":["http://127.86.1.1:18601"]}},"strategy":"opening-time"},"sealed":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..Tis4lpqZvylbdGRp.ZpNFWF7CdjXl19E2N6PXUNY8jK_ONCLb4kj-889ZJFrfPa9XO-JUnMYiPcMeVwH_BOARHU8m7XLWOk5tJio35ITER1ffINaGA8RSw4060Eg1QCHJK0p17p8KB3_LwpE7jao7NWtuovdkqibCeq8P3Q.jKchSuqyD1g7VjoMwSYLXg"},"paused":true,"from":{"owner":"default","serviceOrigin":"http://127.0.0.1:38767"},"name":"paused","last":{"dueAt":"2027-01-08T12:47:47.000Z","runId":"run_1e558aa8503a4d1f51e41fc0bad4aff2"}}'
        - name: due
          wake_at: 1799412492000
          body: '{"cron":"12 48 12 * * *","request":{"shown":{"secrets":{"pin":{"origins":["http://127.86.1.1:18601"]}},"strategy":"opening-time"},"sealed":"eyJhbGciOiJkaXIiLCJlbmMiOiJBMjU2R0NNIn0..TMZbjpCXnRXC9gq2.sO9iRl-40LYYBPf__difTmgY3muurbAzAcbzy8_PisJZwdjIgg0J2EHxAcrgMxKRscaT4ZiTvQ26cMXx-oa8ABVQI9_OYcHipNtg9zcba7H7QvOU7z2mQ5dl_G4whOJVk9Sw0slM4sAsSZtlsFLYSQ.Bobl6lq0Wj7wXzOfNNqZaA"},"from":{"owner":"default","serviceOrigin":"http://127.0.0.1:38767"},"name":"due","nextAt":"2027-01-08T12:48:12.000Z"}'
      _cf_KV:
        - key: version
          value: 1
      _cf_METADATA:
        - key: 1
          value: "1799412492000000000"
  v3/do/ambit-ScheduleObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables:
      _cf_ALARM:
        - actor_id: b62dabf5eaf1efc1bc2e39895c2ad5afc3c5139bbbe470c7f6ceeec2661251e3
          scheduled_time: "1799412492000000000"
          actor_name: default
  v3/r2/ambit-files/blobs/0bd764d5310e3b6291eb76fec0278794fb69a24dc2f8e95177219899678163d2000001a2f557268a: !!binary |

  v3/r2/ambit-files/blobs/34d43f29465b3e35c6697fe5f63b314efcf6509bc6d32409f27b127b2090f313000001a2f5572692: !!binary |-
    Rml0IHRvIHN3aW0u
  v3/r2/ambit-files/blobs/91af2b843a48e2b98972fa8679982f2700346632126a5400d50cb1b3c8cc923f000001a2f5572d77: !!binary |-
    ZGF5LG9wZW5zCk1vbiw3
    Cg==
  v3/r2/ambit-files/blobs/bb2b7cfae35633bdbfee58117635403e6daf8d4e203ed29e3a9972d28d1703d2000001a2f5573143: !!binary |-
    /9j/4AAQSkZJRgABAQAA
    AQABAAD/4gHYSUNDX1BS
    T0ZJTEUAAQEAAAHIAAAA
    AAQwAABtbnRyUkdCIFhZ
    WiAH4AABAAEAAAAAAABh
    Y3NwAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AQAA9tYAAQAAAADTLQAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAlkZXNjAAAA8AAA
    ACRyWFlaAAABFAAAABRn
    WFlaAAABKAAAABRiWFla
    AAABPAAAABR3dHB0AAAB
    UAAAABRyVFJDAAABZAAA
    AChnVFJDAAABZAAAAChi
    VFJDAAABZAAAAChjcHJ0
    AAABjAAAADxtbHVjAAAA
    AAAAAAEAAAAMZW5VUwAA
    AAgAAAAcAHMAUgBHAEJY
    WVogAAAAAAAAb6IAADj1
    AAADkFhZWiAAAAAAAABi
    mQAAt4UAABjaWFlaIAAA
    AAAAACSgAAAPhAAAts9Y
    WVogAAAAAAAA9tYAAQAA
    AADTLXBhcmEAAAAAAAQA
    AAACZmYAAPKnAAANWQAA
    E9AAAApbAAAAAAAAAABt
    bHVjAAAAAAAAAAEAAAAM
    ZW5VUwAAACAAAAAcAEcA
    bwBvAGcAbABlACAASQBu
    AGMALgAgADIAMAAxADb/
    2wBDAAYEBQYFBAYGBQYH
    BwYIChAKCgkJChQODwwQ
    FxQYGBcUFhYaHSUfGhsj
    HBYWICwgIyYnKSopGR8t
    MC0oMCUoKSj/2wBDAQcH
    BwoIChMKChMoGhYaKCgo
    KCgoKCgoKCgoKCgoKCgo
    KCgoKCgoKCgoKCgoKCgo
    KCgoKCgoKCgoKCgoKCgo
    KCj/wAARCALQBQADASIA
    AhEBAxEB/8QAHAABAAMB
    AQEBAQAAAAAAAAAAAAUG
    BwgEAwIJ/8QAQBABAAEE
    AQMDAgMFAgsJAAAAAAEC
    AwQFEQYSIQcTMRRBCBUi
    FiMyUWF0gRckNTc4QnWh
    srPDJSZTYnFzgpGx/8QA
    GAEBAQEBAQAAAAAAAAAA
    AAAAAAEEAwL/xAAoEQEA
    AgIABQMDBQAAAAAAAAAA
    AQIDERIhMUFRBAUUgcHw
    IlJhcbH/2gAMAwEAAhED
    EQA/AOqQABCbHq7pvW5E
    2Nj1Bp8S/E8e3fzbdurn
    +XE1cpPAz8TY2Iv6/Kx8
    qzPiLli5FdP/ANxPAPQK
    Js/VvojV9VT03nbv2t1F
    +jHnH+kv1fvK+O2O6KJp
    890eeePK9gAACpdceo3S
    vQt7Es9VbX6C5l01V2Y+
    nu3e6KZiJ/gpq4+Y+Vg0
    m1wt5qMPaau97+Dl2qb1
    m721U99ExzE8VREx/fAP
    aAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAA5S/Fj6rbP
    D3c9G9PZlzDtWbVNewvW
    au25XVXHdFuKo8xT2zEz
    x893HxHnq1/P78S+FfwP
    W7qGrJomab9drItzV8V0
    Tbp/3cxMf3SDUPTb8MON
    tum8TZ9YbXNxsnLtxepx
    MOKKZtU1RzEV1VRVzV58
    xEePjlo3pj6FW/Trry3u
    9TvL+VgVY9yzdxsi3218
    zx2z3U+Kvj4mIa9pNhib
    XT4Ww11yi5h5Nmi7Zqon
    xNFUcxw9oOEvUz/Sovf7
    aw/+k6j9b/VH/BdqtZm/
    k/5p9bfqs9n1PsdnFPPP
    PZVz/ucuepn+lRe/21h/
    9JrP43o/7qdNT9vrbn/L
    Bs/pV1j+3vQ2v6i+h+g+
    rqux9P73u9vZcqo/i7ae
    ee3n4+7Nuh/xA/tR6n2O
    kP2Z+l93Iv2Pq/r+/j26
    a6uez24+ez458c/dOfhW
    qj/AboOJ+K8nn+n+MXHN
    HoReoyPxLa29aqiq3czc
    2umqPvE2r0xIL1+OL/LX
    Sf8AZ8j/AIqEjo/xE6Lo
    noHpfS4Wtv7jPxtdZoye
    y7Fm3aq7Y5p7piZmqPvx
    HEfHPPPEd+OL/LXSf9ny
    P+KhsnoD09pY9E9FYowc
    W9Y2GLNzLiu3FUX66pnv
    7+fnj+Hz8RER9ge30j9X
    NB6l2r9rW03sPZ49Pfew
    r/E1RRzEd9NUeKqeZiP5
    x948xzozg30Dr/KfxF6/
    G1NU14s5eVixEVcxXZ7L
    nEzP34iIq/ud5AAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAMu9b/SDX+puFYvRkfQ
    bvEpmixldvdTVTPn264+
    9PPmJjzEzPzzMTqIDjzQ
    en3rz0LNet6WyOdf3TMT
    ZzMeuxzPzNNF6eY/uphp
    vpF0X6n4/XFvf+ou7pyc
    Wzj3LdvFnKmviuvjzFFM
    dkfHz8t2Acm9c+knW+09
    frnUmDpPd0s7TGyIyPq7
    FP7uj2+6e2a4q8ds+OOf
    DbPXj07r9SOiJ1mJft4+
    yxr1OTi13eeyaoiaZpq4
    5mImKp88fPDRgHJHQPpZ
    6z63EvdMU7ajQ9NZFczk
    XKb9q7+mqOKpt9vNcTMf
    bmmOX49GfRnrTpP1l1W1
    2GmqtaPEvZEfU1Zdiqey
    bVymiZpprmrzzT9vu66A
    c7fip9Oequutn09e6V1X
    19vEs3qL0/UWrXbNVVMx
    /HVTz8T8KxZ9NPWfpXo7
    D1nR+3rnAyseKsnXe/Zp
    u4l2qP3lNFyrxFPMzMTR
    XHzP38z1gA54/Dn6G5vR
    W3r6j6rmx+a00VWsTFtV
    d8WIqjiquqqPE1THMREe
    IiZ/n46HAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAACfE
    Kbe9SunbGZjYl6ne28vJ
    iqbFmvQZ8V3YpiJq7aZs
    81cRMc8fHK5M96x/zw+n
    X/s7T/lWgWrXdS6zYbDH
    wLFzIozb+LVmUY+RiXrF
    z2qa4omqablNM0/qmI4n
    iZ55iOPKYZl1Brqtp64Y
    GNOXk42PPTt+b3012q1c
    uU/U2uKYrpmKqY54nmmY
    nxxzxMq3m9Sb3B6Ur1WP
    k7PNuR1ZVofqrVy39X9N
    5riIuXKqafcmOLcV1TE+
    eee7gG4jP+hrW+xeqMqz
    c1e/xOnbmHFdM7rPs5dy
    jJiuI4oqpvXa+2qmeZiq
    eImjxxz5+fqVey6utOgd
    dj7XL12Nn5eVbyPp702/
    dppx6qoon+szHET8xM8x
    xPEg0QYp1Hv9t0ja671e
    s2WXfsYVrXXcXKy7s5Fz
    BnKuzauRNdfM1RTEe5Hd
    M8c+fCyRav8ASfqJ0zrM
    LabTOw9xj5VGTj5+XXkz
    TVZoprpvUzXMzTzMzTMR
    xT+qPEcA0d4MXb4OVuM/
    V2L/AH5+DRauZFrsqjsp
    ud3ZPMxxPPZV8TPHHnhj
    NvZ7On0nxfUT862c7y5e
    t5NWLOVV9LVTVkRbnF9j
    nsiIpns547+6OeeV56X/
    AM73Xf8AY9X/APmQC+DP
    t5N/feqVHTmRn5+Hq8XU
    RsPbwsmvGryLtd6q35uU
    TFXbRFMeImIma4558KZs
    t9uKujLOJTvcu1dwesrW
    lp2cXOLl3Hi9Ec1zHiqY
    irtnmOKpo8x8g3QZPvNj
    n9EdT7XH1WVn7PGr6cy9
    rGLm5FeTNrIsTTFM01Vz
    NUU198xNPPHNPiIeLpar
    qiunpfZ4Ov6sv38m5Yr2
    WVsNli3MO/YuU/vK6bVO
    RV2cd0V0xboieI4nnngG
    yjGbePs9pqvUvPub/cWb
    ur2WXGuixl10U4827Fuu
    OYieK6eZ/gq5p+eI5mZe
    zb5W/wBlGg3eVg7vP6ey
    dPYvXbOizZx79jKq/VVX
    VRTXRVcp7ZpiKYqnjif0
    zyDWhFdKbHD23TWsz9Zl
    3czCv49FdrIu/wAdynj5
    q8R+r+fiPPLFtnv9lb1m
    r6w6fs5+DqcvaY9FuvN6
    iyMirKt3MiKKo+kriu3T
    E0zVMRFdM0x5+3AN3tZu
    LezMjEtZNivKx4pqvWab
    kTXbirntmqn5jnieOfni
    Xw3O0x9Rh/U5dvMuW+6K
    OMTDvZVfM/8AktU1Vcf1
    44Z509ocTI9autMm5e2U
    XLFrW36It7LIoomqYvTM
    VUU1xTXT+mOKKommPMRH
    medRmYpiZqmIiPMzIK7o
    etNLvdzf1OBczqdlYsxk
    XMfL12Ri1U25ntir97bp
    8TPx/wCk/wApWJnHo5RO
    3/aHrS9E9/UGbM4sz9sO
    zzas+PtzxVX/APN7/UjM
    przNJpcfCz83abCq9cx7
    eNtr2topptUx31XLtqYq
    mI76YinirzPx4BeBgeTv
    9/jemXqdiXthet52kyYs
    4t+1n15FdmKrdqqaIyJp
    orq4qqq8zETHMxzPHK17
    fXbHXeoPTOqs7/bV4e6x
    sr8xi5k1TNdVmLdUVWvP
    7mZ7piYo4jtnxETxMBqI
    o3pjk5VOX1Zp8rMycyzq
    NrNjGu5Nybt2LVdm1dii
    qurzVxNdUczMzxwvIAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAACPzNLgZu4
    121ybHfn66LtOLd76o9u
    LkRFfiJ4nmKY+Ynjjxwk
    AHgq1GDVvqNzNj/tKjGq
    w6b3fV4tTVFc09vPH8VM
    Tzxz4+Xjr6U0lev2eDd1
    9u5ibLIqy8q3cqqqi5dq
    45rjmf0zzTTMdvHExExx
    KbAQ+j6a1ukvV3cGnKqv
    V09nuZWZeyaop557aZu1
    1TTT/SOIRHWnSU9S9RdL
    5V+MevX629kXMi3cqqpr
    q77M0UTRxH8UVTE88xMc
    cxPMLeAg9d0lo9frM/As
    YFFzGz5qqzIya6sirJmY
    7Z9yu5NVVfiOPMz4fjQd
    H6TQZlWXrcS5GVVaixF6
    /k3ciui1E8xboquVVTTR
    zx+mniPEePCfAVmnoPpu
    ja07CnWx71OR9XTb9+57
    EX//ABYs93txXz57u3nn
    zzyl8XUYOLuM/aWLHZn5
    1Fq3kXe+qe+m33dkcTPE
    cd9XxEc8+eXvAQ3UHTGp
    393Gu7PHuVZGN3RZyLF+
    5j3rcVfxUxct1U1ds8Rz
    HPE8Rygeq+hMXP6b0ej0
    2LhY+twdnjZVzHuRPZXZ
    oud1yn4nuqq5n5+ZmeZ8
    ruAhdH0vqNJlZWTr8WuM
    rKppovX79+5fuVU089tH
    dcqqmKY5nimJ4jn4eTW9
    D6DW5du/g4l+zTar9y1j
    xmXpxrdXPPNFia/bpmPt
    xTHH2WUBE2OndXYxdvjW
    sXts7a7cvZtPuVz7tdyi
    KK5555p5ppiPHHx4ePI6
    L0l+1iW/Zy7FGLj0YtuM
    bPv2ObVEcU0V9lcd8RH2
    q5WIB8NfhY2uwbGHgWLe
    PiWKIt2rNqmKaaKYjiIi
    I+IVm56c9LXKPbr1k1WY
    vRkW7M5N72rNyLkXO63R
    39tv9URM9kRz5ieYmYW0
    BCZfS+qyuoLe7rt5VrZU
    U0UTdx8y9Yi7TRVNVNNy
    iiuKbkRNVXiuJjzMfCUz
    8Szn4OTh5VNVWPkW6rNy
    mmuaJmmqJiYiqJiY8T8x
    MS+4Dy6rX4uq1mJr9fZp
    sYeLapsWbVPMxRRTERTH
    nz4iHk33T2s304tWysV1
    XcWua7F6zfuWLtqZjie2
    5bqpqjmPExE8THylQFYp
    6D6ao1e31tGsppwttNNW
    bbpu3I96aaaaYnnu5ieK
    aeZjjmfM8zMymMvUYOXt
    8DZ5FjvzsCm7Tj3e+qOy
    LkRFfiJ4nmKY+Ynjjw94
    CCyuktJlYe9xb+F3WN5V
    NWwp92uPfmaKbfzFXNP6
    aaY/Tx8fzTWPZox7FuzZ
    p7bVumKKY554iI4iH7AA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAZp0r1b
    Rh9RdZ4u0q3WV7W3mmxF
    jX5WZRat+za/TE26Kqaf
    PM9vMfPPHlowemvnreaR
    vhjevrEfdJtEdWljLOju
    sbuL0lm51+M3ZZeX1DlY
    OBj3qqqLldVV6r27c+55
    t000xMzEx+mKZ8eOFktd
    X5Fi7ucLc6ujE2uvwZ2F
    Fm1k+9ayLMRV5oudlMxM
    VU9sxNMccxPnl3y+3Zsd
    rV1vU67f10690i8St4q2
    R1b7Oj6X2P0XP53fxbPt
    +7x7PvUTVzz2/q444+I5
    /o+eh6qzt3u9vhYeot04
    +rz6sK/k3cqaYqiKaaua
    KYonmr9XmmeIjx+qeeI5
    fDzcM21yjrzjtOvPk4oW
    0VLo/qrM6osY2wxNXjxp
    cmaoov05sVXqOOePctdk
    RTPiPEVzMc+YW1yzYb4L
    zTJymP5if8WJ3zgAclAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAGadIbjE02z6n
    yMqxuq6NnspzLMW9DsJm
    mj2rdHFXNiOJ5on45+3l
    pY0YM1cdbUtEzFtdJ133
    4lJjbErNmi1pK6KPzWja
    Y3UF/eYVX7P7Gq1Pfcrm
    Ldz9xExzRcqpnjniZ5jn
    hKYefa2W72e26lx9tavZ
    WvnV2cbC0exuUWrNUzVX
    VNdWPTNVUzMf6sREUx8t
    ZG63udbb3Wdz33G+fOYj
    9P59ZeOBh9vJ2d7X9Ja7
    Mpy4xdBmY92blrRbPvyr
    dqmaYqmJxuKKuP8AViZi
    Z890ccTaOkd1iaa91FXk
    WN1V+Y7S7nWfb0Gwntoq
    ot0xFXNiPPNE+I5+3lpA
    mX3CmWs1mkxE+Jjzv9vl
    YpMMc1dFrL611Wwt6evS
    5VGTzkZeBqNjbnPiqmqn
    su01Y9FFFM1VRVNVVVfH
    b8x8tjBl9X6r5E1mImNR
    rnO/t+dlrXQAyPQAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAA
    AAAAD//Z
  v3/r2/miniflare-R2BucketObject/68536cde255ced8244d86763191e333fbf143229d047c82ad735e6880ae42864.sqlite:
    schema: |-
      CREATE TABLE _mf_objects (
          key TEXT PRIMARY KEY,
          blob_id TEXT,
          version TEXT NOT NULL,
          size INTEGER NOT NULL,
          etag TEXT NOT NULL,
          uploaded INTEGER NOT NULL,
          checksums TEXT NOT NULL,
          http_metadata TEXT NOT NULL,
          custom_metadata TEXT NOT NULL
      );
      CREATE TABLE _mf_multipart_uploads (
          upload_id TEXT PRIMARY KEY,
          key TEXT NOT NULL,
          http_metadata TEXT NOT NULL,
          custom_metadata TEXT NOT NULL,
          state TINYINT DEFAULT 0 NOT NULL
      );
      CREATE TABLE _mf_multipart_parts (
          upload_id TEXT NOT NULL REFERENCES _mf_multipart_uploads(upload_id),
          part_number INTEGER NOT NULL,
          blob_id TEXT NOT NULL,
          size INTEGER NOT NULL,
          etag TEXT NOT NULL,
          checksum_md5 TEXT NOT NULL,
          object_key TEXT REFERENCES _mf_objects(key) DEFERRABLE INITIALLY DEFERRED,
          PRIMARY KEY (upload_id, part_number)
      )
    tables:
      _mf_objects:
        - key: "@uploads/2027-01-08T12:47:39.119Z/default/file_bb99adfdfe09419f82d8bcbd265931a6"
          blob_id: 0bd764d5310e3b6291eb76fec0278794fb69a24dc2f8e95177219899678163d2000001a2f557268a
          version: e3dfe34cda56db3499d84ac63d9393c6
          size: 0
          etag: d41d8cd98f00b204e9800998ecf8427e
          uploaded: 1799412459149
          checksums: "{}"
          http_metadata: "{}"
          custom_metadata: "{}"
        - key: default/file_bb99adfdfe09419f82d8bcbd265931a6
          blob_id: 34d43f29465b3e35c6697fe5f63b314efcf6509bc6d32409f27b127b2090f313000001a2f5572692
          version: 98fa1de572ec7d9751467a3176877333
          size: 12
          etag: 22fcc5d3a111f705aed1c16c0ba67e99
          uploaded: 1799412459155
          checksums: "{}"
          http_metadata: "{}"
          custom_metadata: '{"name":"medical form.txt","mediaType":"text/plain"}'
        - key: default/file_7e610c86550f4f828d61df981a07c836
          blob_id: 91af2b843a48e2b98972fa8679982f2700346632126a5400d50cb1b3c8cc923f000001a2f5572d77
          version: 3effc8ba426ee07a881a576b69ce4234
          size: 16
          etag: 0bb60ebd30b2096d655dd70ae6e7ce14
          uploaded: 1799412460921
          checksums: "{}"
          http_metadata: "{}"
          custom_metadata: '{"name":"hours.csv","mediaType":"text/csv"}'
        - key: default/file_f11c9216eb924324baa68ff8ba1696b0
          blob_id: bb2b7cfae35633bdbfee58117635403e6daf8d4e203ed29e3a9972d28d1703d2000001a2f5573143
          version: 885a7e3e9efb9563cc75b91474a833d1
          size: 10041
          etag: 7f5cb2a711ee04acf30486eb38e915b7
          uploaded: 1799412461892
          checksums: "{}"
          http_metadata: "{}"
          custom_metadata: '{"name":"screenshot.jpg","mediaType":"image/jpeg"}'
  v3/r2/miniflare-R2BucketObject/metadata.sqlite:
    schema: |-
      CREATE TABLE _cf_ALARM (
            actor_id TEXT PRIMARY KEY,
            scheduled_time INTEGER,
            actor_name TEXT
          ) WITHOUT ROWID
    tables: {}
