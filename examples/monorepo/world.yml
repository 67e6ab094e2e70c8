mode: review
modes: [review, web, api, docs]

overrides:
  'dir[name="generated"]': { classes: generated }
