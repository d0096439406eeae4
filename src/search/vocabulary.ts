// General-purpose words, lowercase and without accents. None is specific to a site or subject.

const toWordSet = (words: string): Set<string> => new Set(words.trim().split(/\s+/));

/** Stop words by language. A query is filtered with the one list that matches most of its words. */
export const STOP_WORDS: Set<string>[] = [
  `a about am an and any anything are aren as at be because been being but by can cannot could d did didn do does doesn
   doing don for from had has have how i if in into is isn it its itself just ll m me might mine must my myself of on or
   our please re really s shall should so some something such t than that the their them then there these they this those
   to us ve very was wasn we were what when where whether which who whom whose why will with won would you your`,
  `aber als am an auf aus bei beim bin bis da darf das dass dem den der des die du ein eine einem einen einer eines es fur
   gibt habe haben hat ich ihr ihre im in ist kann konnen man mein meine meinem meinen meiner mich mir mit muss nach ob
   oder sich sie sind soll um und viel viele vom von wann warum was welche welchem welchen welcher welches wenn wer werden
   wie wir wird wo zu zum zur`,
  `a ai au aux avec c ce ces cette combien comment d dans de des dois du elle en est et faut il j je l la le les ma mes mon
   ne on ou par pas peut peux pour pourquoi puis qu quand que quel quelle quelles quels qui quoi se si sont sur t un une
   vos votre vous y`,
  `a al como con cual cuales cuando cuanta cuantas cuanto cuantos de debo del donde el en es esta hay la las lo los me mi
   mis o para por puede puedo que quien se si son su sus tengo tiene un una y`,
  `a ao as com como da das de do dos e em eu meu minha na no o onde os ou para pode por posso quais qual quando quanto
   quantos que quem sao se tem um uma`,
  `a al che chi come con cosa da dei del della di dove e gli i il in la le lo mia mio o per perche posso puo qual quale
   quali quando quanti quanto se si sono un una`,
  `aan als bij dat de een en er het hoe hoeveel ik in is je kan met mijn moet naar of op te van voor waar waarom wanneer
   wat welke wie wordt zijn`,
].map(toWordSet);

/** Generic words that are common in questions and often absent from answers. They get a low weight. */
export const GENERIC_WORDS = toWordSet(`
  able actually after again all allow allowed already also always another available back before best bring built called
  come correct different done each else even ever every exactly explain find first get gets getting give gives go goes
  going good got happen happens help here instead keep kind know leave left let lets like long look looks lot made make
  makes many may mean meaning means meant more most much need needed needs never new no not nothing now off often once
  one only other out over own page possible problem put recommended right same say says see show shows site sort still
  supposed sure take takes tell thing things told too try trying two up use used uses using want way ways while without
  work works`);

/** Each line is a group of synonyms. */
export const SYNONYMS: string[][] = `
  folder directory
  remove delete erase strip drop discard rid
  exclude omit ignore skip
  stop prevent disable suppress avoid
  quit exit terminate kill abort
  start begin launch
  enable activate
  run execute invoke
  create generate
  change modify edit alter update
  undo revert
  save store
  print output display
  check verify test validate
  find search locate
  convert turn transform
  combine merge join concatenate
  split divide separate
  copy duplicate clone
  sort order
  wait delay pause sleep
  error failure exception
  setting option parameter configuration
  maximum max limit largest biggest longest
  minimum min smallest shortest
  big large
  bigger larger greater exceed
  smaller less fewer
  fast quick speed
  old previous earlier
  missing absent null
  empty blank
  several multiple
  whole entire full total
  wrong incorrect invalid
  broken damaged faulty defective
  location path
  picture image photo
  colour color
  licence license
  cancel cancellation
  price cost fee charge
  buy purchase order
  ship delivery postage
  refund reimburse
  warranty guarantee
  discount reduction concession
  phone telephone call
  email mail
  login signin logon
  child children kid
  staff employee
  car vehicle
  dog pet
  weigh weight heavy
  abroad international overseas
  book reserve
  yearly annual
  app application program`
  .trim()
  .split("\n")
  .map((line) => line.trim().split(" "));
