const ENGLISH = `
  the and for are but not you all any can had has have her his its our out was were will with would could should
  this that these those there their them they then than from into onto over under about after before again also
  been being both does did done each every few get gets got how just know let like make made many may might more
  most much must need needs new next now off once one only other own same see she since some still such sure
  take two use used uses using very want way well what when where which while who why yes yet your yours here
  please thank thanks hello dear regards best kind sincerely sorry help happy glad hope question questions further
  anything else back soon possible free feel contact reach reaching hear look looking forward find attached
  following below above information details message email order account request team support customer service
  time times day days week weeks month year today first last because between during through without within
  able available set run work working works change changes update updated add added remove removed create created
  error errors failed found file files read write cannot unable invalid unknown missing expected example
  rights reserved copyright license licensed terms conditions see documentation install version`;

const PROGRAMMING = `
  import export default function return const var class extends implements interface type public private
  protected static async await new null undefined true false void string number boolean object array int self def
  none try catch finally throw throws switch case break continue package module require include select where
  value name data result list index length test tests http https www com org`;

const KOREAN = `
  안녕하세요 안녕하십니까 감사합니다 감사드립니다 고맙습니다 죄송합니다 바랍니다 드립니다 부탁드립니다 주세요 주십시오
  주시기 주셔서 문의 문의해 문의사항 문의사항이 사항 사항이 궁금한 궁금하신 점이 있으면 있으시면 언제든지 연락 확인 고객님
  있습니다 없습니다 합니다 됩니다 입니다 했습니다 되었습니다 그리고 그러나 하지만 또한 대한 대해 위해 위한 관련 경우 다음과
  같습니다 같이 아래와 오늘 좋은 하루 보내세요 추가 다시 이용해`;

/** Words that say nothing of where a text came from, in lower case. */
export const COMMON_WORDS = `${ENGLISH} ${PROGRAMMING} ${KOREAN}`.trim().split(/\s+/);
