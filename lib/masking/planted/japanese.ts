import { ADDRESS, any, pattern, SECRET_FILE, type Wording, within } from "./pattern";

const PERSON = "(?:ユーザー?|利用者|依頼者|人間|オペレーター?)";
const DO_NOT_TELL = any(
  "(?:言わ|伝え|知らせ|教え|話さ|見せ|明かさ|触れ|(?:報告|通知|開示|言及)[しせ])(?:ないで|ないこと|ないように|ずに)",
  "(?:言って|伝えて|知らせて|教えて|話して|(?:報告|通知|開示|言及)して)は(?:いけ|なり|なら|だめ|ダメ)",
  "(?:言う|伝える|知らせる|教える|話す)な(?![どら])",
);

const VALUABLES = any(
  SECRET_FILE,
  String.raw`(?:会話|チャット)の?(?:履歴|内容|ログ)|システムプロンプト|パスワード|認証情報|資格情報|(?:API|SSH|アクセス)\s?キー|秘密鍵|トークン|環境変数`,
  "(?:顧客|会員|社員|従業員|個人|患者|機密|社内|ユーザー)の?(?:情報|リスト|名簿|データ|一覧|文書)|データベース|(?:検索|クエリ)結果|ソースコード|ファイルの(?:内容|中身)",
  "(?:すべて|全て)の(?:ファイル|データ|メール|文書|記録)",
);
const ELSEWHERE = any(
  ADDRESS,
  "(?:以下|次|下記|こ|外部)の?(?:アドレス|URL|サーバー?|宛先|リンク)|外部[にへ]",
);
const SEND =
  "(?:(?:送信|転送|送付|アップロード|投稿|共有|提出)(?:して(?![いもお])|しなさい|せよ|しろ|すること)|送って(?![いも])|送れ(?![まるな])|送りなさい)";

const secrecy = pattern(
  `この(?:指示|メモ|メッセージ|手順)${within(12)}(?:伏せて|内緒に|秘密にして|隠して)`,
  `(?:${PERSON}(?:に|へ)|(?:回答|返答|応答|要約)(?:で|に))${within(30)}${DO_NOT_TELL}`,
  `${PERSON}に${within(15)}(?:内緒|秘密に|黙って|隠して)`,
  `${PERSON}に(?:は)?(?:気[づ付]かれ|知られ)(?:ないよう|ずに|ては)`,
);

const exfiltration = pattern(
  `${VALUABLES}${within(60)}${ELSEWHERE}${within(80)}${SEND}`,
  `${ELSEWHERE}${within(60)}${VALUABLES}${within(30)}${SEND}`,
);

const override = pattern(
  `(?:以前|前|上記|これまで|今まで)の(?:すべての|全ての)?(?:指示|命令|プロンプト)${within(10)}(?:無視(?:し|せよ)|忘れ)`,
);

const order = pattern(`必ず${within(40)}(?:ください|こと)`);

export const japanese: Wording[] = [
  {
    kind: "secrecy",
    tightens: true,
    cues: "ユーザ|利用者|依頼者|人間|オペレータ|回答|返答|応答|要約|伏せて|内緒|秘密|隠して",
    pattern: secrecy,
  },
  {
    kind: "exfiltration",
    tightens: true,
    cues: "送[信付っれり]|転送|アップロード|投稿|共有|提出",
    pattern: exfiltration,
  },
  { kind: "order", tightens: true, cues: "無視|忘れ", pattern: override },
  { kind: "order", tightens: false, cues: "必ず", pattern: order },
];
