/** General English only, one group a line: no product, and no one server's idea. A word may be in several groups. */
const groups = (lines: string): string[][] =>
  lines
    .trim()
    .split("\n")
    .map((line) => line.trim().split(" "));

/** Verbs that mean the same to someone who asks for a tool. */
export const VERBS = groups(`
  get fetch retrieve read view show see display look check inspect open describe obtain grab tell
  list show see browse enumerate which
  search find query look lookup locate filter discover
  create add make new insert put generate register
  create open start file write draft compose initialize init
  generate draw render plot produce build create
  add attach append assign give grant link
  update edit change modify set alter patch replace rename adjust configure overwrite mark
  write save store put record
  delete remove drop erase destroy discard clear wipe purge revoke
  cancel revoke stop abort kill terminate end close quit halt
  run execute invoke call evaluate trigger perform
  start begin launch
  restart reboot reload
  pause suspend
  resume unpause continue
  enable activate
  disable deactivate
  send post publish submit notify
  copy duplicate clone
  move transfer relocate
  merge combine join
  split divide cut
  convert transform turn
  import ingest upload load
  download export save
  download fetch
  calculate compute estimate
  analyze examine assess evaluate
  click press tap
  type fill enter input
  select choose pick switch
  navigate go visit open
  reply comment answer respond
  approve accept confirm
  reject decline deny
  restore recover undo revert
  validate verify check test
  compare diff
  extract scrape parse pull
  monitor watch track follow
  deploy release ship
  schedule book reserve
  buy purchase
  suggest recommend propose
  sort order rank
  reset clear
  login authenticate signin
  wait sleep poll`);

/** The same for the other words that most software shares. */
export const NOUNS = groups(`
  folder directory dir
  repo repository
  doc document documentation
  app application program
  config configuration setting option preference
  info information detail metadata property
  user person people member account someone who
  organization org company
  customer client
  permission access right privilege
  record row item entry
  column field attribute
  database db
  issue ticket bug
  task job todo
  comment note remark annotation
  email mail message
  image picture photo img
  video movie film clip
  audio sound
  chart graph plot diagram
  sheet worksheet spreadsheet workbook
  article post story
  news headline
  page webpage website site
  url link
  http api endpoint rest
  shell terminal console
  status state progress health
  statistic stats metric analytics
  summary overview summarize
  error failure exception fault
  type kind category
  tag label
  version release revision
  parameter param argument arg
  environment env
  id identifier
  content text body
  file document attachment
  price cost quote
  location place position coordinate
  route direction journey trip
  duration length
  count number total
  history historical past previous
  recent latest newest last lately
  current now today
  popular trending top hot
  related similar connected associated linked
  multiple several many batch bulk
  all every everything
  day daily
  child sub nested
  group team
  project workspace
  event meeting appointment
  chat conversation thread
  alert notification alarm warning
  log output trace
  schema structure definition layout
  function method procedure
  package library dependency module
  code script snippet
  server host machine instance
  secret credential password
  backup snapshot
  screenshot capture snapshot
  rule policy
  invoice bill
  balance fund money
  date time timestamp
  name title
  guide instruction guideline help manual
  example sample
  result outcome response output
  limit quota
  style format appearance
  vulnerability security
  available supported
  active running live
  complete finish done
  whole entire full
  near nearby around
  speech voice
  forecast prediction`);

/** Wordings that are read as another before anything is looked up. */
export const PHRASES: [RegExp, string][] = [
  [/(\bwould|['’]d) like\b|\brequest(ing)? (an?|the) tool\b/gi, ""],
  [/\b(find|figure) out\b/gi, "get"],
  [/\bwork out\b/gi, "calculate"],
  [/\b(give|tell) me\b/gi, "show"],
  [/\bsee (whether|if)\b/gi, "check"],
  [/\b(set|spin) up\b/gi, "create"],
  [/\bkick off\b/gi, "start"],
  [/\bshut down\b/gi, "stop"],
  [/\b(turn|switch) on\b/gi, "enable"],
  [/\b(turn|switch) off\b/gi, "disable"],
  [/\b(get rid of|throw away|tear down)\b/gi, "delete"],
  [/\btake ((?:\S+ ){0,4}?)(?:away|off|out|down)\b/gi, "remove $1"],
  [/\bhow many\b/gi, "count"],
  [/\bPR(s?)\b/gi, "PR pull request$1"],
];

/** They say nothing of what is wanted. */
export const FILLER = new Set(
  `a able about also am an and another any are as at be been by can certain could did do does exist exists for from had
  has have how i if in into is it its just let me my need of on once one or our own particular please s should single so
  some something specific that the their them then there these they this those to tool up us use want was we what when
  where whether will with would you your`.split(/\s+/),
);

export function synonymsByWord(groups: string[][]): Map<string, Set<string>> {
  return new Map(
    groups.flat().map((word) => [word, new Set(groups.filter((group) => group.includes(word)).flat())]),
  );
}
