# Our own assessment. Home Assistant grades only its built-in integrations.
rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: exempt
    comment: Neither entity polls.
  brands:
    status: done
    comment: The icons are in the brand folder, as for any custom integration.
  common-modules:
    status: done
    comment: The base entity is in entity.py. There is no coordinator, since nothing is polled.
  config-flow: done
  config-flow-test-coverage:
    status: todo
    comment: Both flows are tested, but full coverage of them is not enforced.
  dependency-transparency:
    status: todo
    comment: The requirements are open source and on PyPI. How each is built and published is unchecked.
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: It has no conditions.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers:
    status: exempt
    comment: It has no triggers.
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure:
    status: exempt
    comment: It connects to no device or service.
  test-before-setup:
    status: todo
    comment: >-
      Set-up fails if the settings cannot be read. The server starts in the background, so as not to
      delay Home Assistant, and a failure there raises a Repair while the entry stays loaded.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable: done
  integration-owner: done
  log-when-unavailable:
    status: exempt
    comment: There is no connection to lose.
  parallel-updates: done
  reauthentication-flow:
    status: exempt
    comment: It signs in to nothing.
  test-coverage:
    status: todo
    comment: Coverage above 95% is not enforced for each module.

  # Gold
  devices: done
  diagnostics: done
  discovery:
    status: exempt
    comment: It is a server inside Home Assistant, so there is nothing to discover.
  discovery-update-info:
    status: exempt
    comment: There is nothing to discover.
  docs-data-update: done
  docs-examples:
    status: done
    comment: It installs a blueprint for the brief.
  docs-known-limitations: done
  docs-supported-devices:
    status: exempt
    comment: It integrates no devices.
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: exempt
    comment: It has one fixed service device.
  entity-category: done
  entity-device-class:
    status: exempt
    comment: No device class fits a count of approvals or a read-only switch.
  entity-disabled-by-default:
    status: exempt
    comment: Both entities are useful and seldom change.
  entity-translations: done
  exception-translations:
    status: todo
    comment: The cause inside an action's error is in English, as are the errors of the LLM API.
  icon-translations: done
  reconfiguration-flow:
    status: exempt
    comment: The entry holds no data. Every setting is changed in the options or the panel.
  repair-issues: done
  stale-devices:
    status: exempt
    comment: It has one fixed service device.

  # Platinum
  async-dependency:
    status: done
    comment: The MCP SDK is asynchronous. The other requirements do no I/O.
  inject-websession:
    status: todo
    comment: >-
      Outgoing requests open their own sessions, since the shared one belongs to Home Assistant's
      loop, and a sign-in needs a resolver that refuses private addresses.
  strict-typing: done
