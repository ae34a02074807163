blueprint:
  name: Morning and evening brief
  description: >-
    In the morning, today's weather and events and whatever needs attention. In the evening,
    tomorrow's, and what is still on, open or unlocked. Needs MCP Steward, but no assistant.
  domain: automation
  input:
    morning:
      name: Morning
      default: "07:00:00"
      selector:
        time:
    evening:
      name: Evening
      default: "21:30:00"
      selector:
        time:
    send:
      name: Send it
      description: >-
        Actions that deliver it, such as a notification to a phone or an announcement. They can
        use `{{ title }}`, `{{ message }}` and all the data in `{{ brief }}`.
      default:
        - action: persistent_notification.create
          data:
            notification_id: mcp_steward_brief
            title: "{{ title }}"
            # A notification is Markdown, and anyone can send an invitation with a link for a title.
            message: >-
              {{ message | regex_replace('([!-/:-@\\[-`{-~])', '\\\\\\1') | replace('\n', '\n\n') }}
      selector:
        action:

triggers:
  - trigger: time
    at: !input morning
    id: morning
  - trigger: time
    at: !input evening
    id: evening

actions:
  - variables:
      evening: "{{ trigger.id == 'evening' if trigger.id is defined else now().hour >= 15 }}"
  - action: mcp_steward.brief
    data:
      day: "{{ 'tomorrow' if evening else 'today' }}"
    response_variable: brief
  - variables:
      title: "{{ 'Good evening' if evening else 'Good morning' }}"
      message: |-
        {% set day = 'Tomorrow' if evening else 'Today' -%}
        {% set found = dict(brief.now, **brief.problems) -%}
        {% set labels = [('alerts', 'Alert'), ('unlocked', 'Unlocked'), ('doors_or_windows_open', 'Open')]
          + ([('covers_open', 'Not closed'), ('lights_on', 'Lights on'), ('playing', 'Playing')] if evening
          else [('low_batteries', 'Low battery'), ('unavailable', 'Unavailable'), ('updates', 'Updates')]) -%}
        {% set lines -%}
        {% for key, label in labels if key in found -%}
        {% set more = found[key]['count'] - found[key].names | length -%}
        {{ label }}: {{ found[key].names | join(', ') }}
        {{- (' and %d more' if found[key].names else '%d') % more if more }}
        {% endfor -%}
        {% if brief.waiting_approvals -%}
        Waiting for your approval: {{ brief.waiting_approvals }}
        {% endif -%}
        {% if brief.weather -%}
        {% set weather = brief.weather -%}
        {{ day }}: {{ (weather.condition or 'unknown') | replace('partlycloudy', 'partly cloudy') }}
        {%- if weather.temperature is not none %}, {{ '%s to ' % weather.templow if weather.templow is not none }}
        {{- weather.temperature }} {{ weather.temperature_unit }}{% endif %}
        {% endif -%}
        {% for event in brief.events -%}
        {{ day }}{{ ' at ' ~ event.start[11:16] if not event.all_day and event.start[:10] == brief.date }}: {{ event.summary }}
        {% endfor -%}
        {% if brief.no_answer -%}
        No answer from: {{ brief.no_answer | join(', ') }}
        {% endif -%}
        {% endset -%}
        {{ lines | trim or 'Nothing to report.' }}
        {% if brief.limited -%}
        What is hidden from an assistant is left out.
        {% endif %}
  - sequence: !input send
