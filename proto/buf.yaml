version: v2
modules:
  - path: src/main/protobuf
  - path: src/imports
lint:
  use:
    - STANDARD
    - COMMENTS
  # As Google's AIPs have it, methods answer with the resource itself.
  except:
    - RPC_REQUEST_RESPONSE_UNIQUE
    - RPC_RESPONSE_STANDARD_NAME
  ignore:
    - src/imports
  ignore_only:
    RPC_REQUEST_STANDARD_NAME:
      - src/main/protobuf/belfry/internal
breaking:
  use:
    - FILE
