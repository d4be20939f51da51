// Sample data: every person, company and reading here is made up. Each list runs from the newest to the oldest.

export const sessions: [butler: string, prompt: string, result: string][] = [
  [
    'health',
    'Prepare my morning briefing',
    'You slept 7 h 20 min and your resting pulse was 58. Take vitamin D with breakfast. Physio is at 16:30, so keep the run short.',
  ],
  [
    'switchboard',
    'Telegram message: "remind me to call Alice on Friday"',
    'Routed to the relationship butler, which set a reminder for Friday at 10:00.',
  ],
  [
    'relationship',
    'Whose birthday is coming up?',
    'Alice Smith turns 34 on the 12th and João Pereira 41 on the 19th. Alice mentioned wanting a pour-over kettle.',
  ],
  [
    'general',
    'Plan a four-day trip to Paris in May',
    'Drafted a plan around the Marais: the Orsay on the first morning, a day at Giverny, and dinner with Bob on Saturday. Train tickets go on sale in two weeks.',
  ],
  [
    'health',
    'Check health vitals for this week',
    'Blood pressure averaged 121/78 over six readings. Weight is steady at 72.4 kg. Sleep was short on Tuesday and Wednesday.',
  ],
  [
    'general',
    'Save the lentil soup recipe from this photo',
    'Saved "Red lentil soup" with eight ingredients and tagged it for weeknight cooking.',
  ],
  [
    'switchboard',
    'Sort the overnight e-mail',
    'Fourteen messages came in by morning: two for health, one invoice for general, and eleven newsletters that were archived.',
  ],
  [
    'relationship',
    'Log that I had coffee with Bob Jones',
    'Logged. He is moving to the design team in March and asked to borrow the tent.',
  ],
  ['health', 'Log blood pressure 118/76', 'Logged at 07:42. That is the lowest morning reading this month.'],
  [
    'general',
    'What is still pending for the flat move?',
    'Three things: book the van, forward the post and cancel the old broadband. The van is the urgent one.',
  ],
  [
    'health',
    'Is it fine to take magnesium and vitamin D together?',
    'Your saved notes list no conflict between the two. Added it to the questions for your next check-up.',
  ],
  [
    'relationship',
    'Draft a thank-you note to Priya',
    'Drafted three sentences thanking her for the introduction to the climbing group. It is waiting for your review.',
  ],
  [
    'switchboard',
    'Why did the Telegram bot stop answering?',
    'The webhook certificate had expired. It was renewed and the six queued messages were delivered.',
  ],
  [
    'general',
    'Find the discount code for the bike shop',
    'It is in the saved voucher: 15%discount on servicing until the end of June.',
  ],
  [
    'health',
    'Summarise my sleep for the last month',
    'You averaged 6 h 55 min. Nights after late coffee were about 40 minutes shorter, and morning walks went with earlier bedtimes.',
  ],
  [
    'relationship',
    'Who have I not spoken to in three months?',
    'Łukasz Nowak, Elif Yılmaz and Hannah Müller. Łukasz starts a new job next week, which is a good reason to write.',
  ],
  ['general', 'Add "The Glass Orchard" to my reading list', 'Added, with a note that Alice recommended it.'],
  [
    'switchboard',
    'Voice note: "book a dentist appointment, mornings are best"',
    'Transcribed and routed to the health butler.',
  ],
  [
    'health',
    'I have a headache again',
    'Logged, severity 4 of 10. It is the third this month, and each followed less than six hours of sleep.',
  ],
  [
    'general',
    'Compare the two broadband offers',
    'The fibre plan costs 4 more a month, has no set-up fee and is cheaper over two years.',
  ],
  [
    'relationship',
    'Gift ideas for Mum',
    'From your notes: a watercolour class, seeds for the allotment, or prints from the Lisbon weekend.',
  ],
  [
    'switchboard',
    'Send the weekly digest',
    'Sent by Telegram on Sunday evening: 23 sessions, 4 reminders done, 2 pending.',
  ],
]

export const state: [butler: string, key: string, value: unknown][] = [
  ['switchboard', 'telegram_bot_status', { connected: true, mode: 'webhook', queued: 0 }],
  [
    'general',
    'task_queue',
    {
      items: [
        { task: 'Book the moving van', status: 'pending' },
        { task: 'Renew passport', status: 'done' },
      ],
    },
  ],
  ['health', 'morning_briefing_schedule', { at: '07:00', days: 'weekdays', channel: 'telegram' }],
  ['relationship', 'next_reminder', { contact: 'Alice Smith', about: 'Call about the weekend', due: 'Friday 10:00' }],
  ['health', 'medication_plan', { daily: ['vitamin D', 'magnesium'], reminder: 'with breakfast' }],
  ['switchboard', 'routing_rules', { symptoms: 'health', birthdays: 'relationship', otherwise: 'general' }],
  ['general', 'export_folder', { path: 'C:\\Exports\\butlers', format: 'csv' }],
  ['switchboard', 'telegram_bot_token', 'sample-value-that-search-never-shows'],
  ['relationship', 'check_in_interval', { close_friends: '3 weeks', colleagues: '2 months' }],
  ['health', 'step_goal', { steps: 9000, streak_days: 12 }],
]

export const contacts: [first: string, last: string | null, company: string | null, notes: string[]][] = [
  [
    'Alice',
    'Smith',
    'Example Studio',
    ['Wants a pour-over kettle for her birthday.', 'Runs on Saturday mornings along the canal.'],
  ],
  [
    'Bob',
    'Jones',
    'Sample & Sons',
    [
      'Still talks about our trip to Paris last summer, above all the night market.',
      'Moving to the design team in March.',
    ],
  ],
  ['Priya', 'Raman', 'Placeholder Labs', ['Introduced me to the climbing group. Vegetarian, and makes a great dal.']],
  ['João', 'Pereira', 'Exemplo Lda', ['Hosted us in Lisbon. Sent his recipe for caldo verde.']],
  ['Hannah', 'Müller', 'Beispiel GmbH', ['Met at the typography meetup; she knows Alice from university.']],
  ['Łukasz', 'Nowak', null, ['Starts a new job in Kraków next week.']],
  [
    'Elif',
    'Yılmaz',
    'Örnek Health',
    ['Physiotherapist. Suggested ten minutes of stretching each morning for my knee.'],
  ],
  ['Mum', null, null, ['Would like a watercolour class. The allotment needs tomato seeds.']],
  ['Ирина', 'Соколова', null, ['Language exchange on Thursdays. Любит джаз и долгие прогулки.']],
  ['美咲', '佐藤', null, ['Neighbour with the spare key. Back from 東京 in April.']],
]

export const entities: [title: string, data: object, tags: string[]][] = [
  ['Paris in May', { kind: 'A four-day trip to Paris by train', stay: 'Le Marais', budget: 900 }, ['travel', 'plan']],
  ['Red lentil soup', { serves: 4, minutes: 30, tip: 'Finish with lemon and smoked paprika' }, ['recipe', 'cooking']],
  ['Overnight oats', { serves: 1, minutes: 5, tip: 'Ready by morning; add the berries last' }, ['recipe', 'breakfast']],
  ['Flat move checklist', { open: ['van', 'post', 'broadband'], status: 'pending' }, ['home', 'checklist']],
  ['The Glass Orchard', { type: 'novel', recommended_by: 'Alice' }, ['reading list']],
  ['Bike shop voucher', { offer: '15%discount on servicing', until: '30 June' }, ['voucher']],
  ['Home Wi-Fi', { network: 'Sample Network', password: 'sample-value-that-search-never-shows' }, ['home']],
  ['Camping gear', { lent_to: 'Bob Jones', items: ['tent', 'stove'] }, ['outdoors']],
]

export const research: [title: string, content: string, tags: string[]][] = [
  [
    'Vitamin D supplementation guidelines',
    'Sample note, not medical advice. Needs vary with season and time outdoors. Ask at the next check-up whether a blood test for vitamin D makes sense before changing the dose.',
    ['supplements', 'winter'],
  ],
  [
    'Morning light and sleep',
    'Sample note. Daylight soon after waking seems to make it easier to fall asleep on time. Trying a fifteen-minute walk before the first coffee for a month.',
    ['sleep', 'habits'],
  ],
  [
    'Measuring blood pressure at home',
    'Sample note. Sit still for five minutes, rest the arm at heart height and take two readings, in the morning and again in the evening.',
    ['heart', 'how-to'],
  ],
  [
    'Knee exercises for runners',
    'Sample note from physio: step-downs, side planks and calf raises three times a week. Stop if anything hurts sharply.',
    ['running', 'physio'],
  ],
  [
    'Caffeine and headaches',
    'Sample note. The headaches in my log follow short nights more than skipped coffee. Keep the log going for six more weeks.',
    ['headache', 'sleep'],
  ],
]

/** Each chat's messages alternate between the user and the butler, from the first to the last. */
export const chats: [butler: string, title: string, messages: string[]][] = [
  [
    'health',
    'Running before work',
    [
      'Is it fine to run in the morning before I have eaten?',
      'For an easy half hour, yes. Drink a glass of water first, and have breakfast within the hour afterwards.',
      'Then move my Thursday run to 06:45.',
      'Done. Your briefing will come at 07:30 that day, once you are back.',
    ],
  ],
  [
    'general',
    'Packing list',
    [
      'What should I pack for four days in May?',
      'A light raincoat, shoes for walking, a plug adapter and the museum pass. Evenings will be around 11 degrees.',
      'Add the camera and a spare battery.',
      'Both are on the list, which now has eleven items.',
    ],
  ],
  [
    'relationship',
    'A present for Alice',
    [
      'Did Alice ever say which kettle she liked?',
      'She pointed out a matte black pour-over one in March. I saved the shop in her notes.',
    ],
  ],
]
