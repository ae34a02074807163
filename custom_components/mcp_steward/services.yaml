audit:
  fields:
    checks:
      example: low_battery
      selector:
        text:
          multiple: true
    limit:
      default: 20
      selector:
        number:
          min: 1
          max: 200
          mode: box
brief:
  fields:
    day:
      default: today
      selector:
        select:
          translation_key: day
          options:
            - today
            - tomorrow
