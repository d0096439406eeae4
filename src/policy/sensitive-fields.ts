export type SensitiveKind = "login" | "otp" | "payment" | "identity";

/** The attributes that indicate a field's purpose. `words` are its name, id, label and placeholder. */
export interface FieldAttributes {
  type?: string;
  autocomplete?: string;
  words: string[];
  inputMode?: string;
  maxLength?: number;
  /** The page hides its characters with -webkit-text-security. */
  isMasked?: boolean;
}

/** Removes the diacritics that people omit from names and ids, so that "contraseña" also matches "contrasena". */
const removeDiacritics = (text: string): string =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\u064b-\u065f]/g, "")
    .replaceAll("ı", "i")
    .normalize("NFC");

/** Matches whole words. Scripts without spaces, and those that attach particles to words, match anywhere. */
function createPhraseRule(kind: SensitiveKind, phrases: string[]): [SensitiveKind, RegExp] {
  // Lowercase Latin, Greek and Cyrillic. Unicode property classes would slow down the start of every page.
  const letter = String.raw`[a-z\u00df-\u024f\u0370-\u04ff]`;
  const boundary = `(?:(?<!${letter})|(?!${letter}))`;
  return [kind, new RegExp(`${boundary}(?:${removeDiacritics(phrases.join("|"))})${boundary}`)];
}

const BY_AUTOCOMPLETE: [SensitiveKind, RegExp][] = [
  ["otp", /\bone-time-code\b/],
  ["payment", /\bcc-(?:number|csc|exp)\b/],
  ["login", /\b(?:current|new)-password\b/],
];

const BY_WORDS: [SensitiveKind, RegExp][] = [
  createPhraseRule("otp", [
    "t?otp|2 ?fa|mfa|two factor",
    "one time (?:pass ?)?(?:code|word|pin)",
    "(?:verification|authentication|authenticator|auth|sms|login|sign in|recovery|backup|digit) code",
    "(?:bestätigungs|verifizierungs|einmal|anmelde|sms ?|authentifizierungs|verificatie|bevestigings)code|einmal(?:pass|kenn)wort|[msp]tan|tan (?:code|nummer|eingeben)",
    "code (?:de (?:vérification|validation|confirmation)|à usage unique|sms)|codice (?:di verifica|monouso)",
    "código (?:de )?(?:verificación|verificação|autenticación|autenticação|un solo uso|uso único|sms)",
    "kod (?:weryfikacyjny|jednorazowy)|ověřovací kód|verifieringskod|engångskod|engangskode|vahvistuskoodi",
    "doğrulama kodu|kode verifikasi|mã xác (?:minh|nhận|thực)|κωδικ(?:ός|ό|ού) επαλήθευσης",
    "код (?:подтверждения|из смс|підтвердження)|(?:одноразовый|проверочный) (?:код|пароль)",
    "验证码|驗證碼|动态密码|認証コード|確認コード|認証番号|ワンタイム|인증 ?(?:번호|코드)",
    "رمز التحقق|کد تایید|קוד אימות|सत्यापन कोड|ओटीपी|รหัสยืนยัน",
  ]),
  createPhraseRule("payment", [
    "cvv|cvc|csc|iban|security code|sort code",
    "(?:kreditkarten|karten|konto|karten ?prüf|prüf|kaart|creditcard|rekening|kort)nummer|(?:sicherheits|beveiligings)code",
    "numéro de (?:la )?(?:carte|compte)|carte (?:bancaire|de crédit)|cryptogramme|code de sécurité",
    "número (?:de la|de|do|da|della|di) (?:tarjeta|cartão|cuenta|conta|carta|conto)|numero carta",
    "(?:tarjeta de|cartão de|carta di) crédito|código de (?:seguridad|segurança)|codice di sicurezza",
    "numer (?:karty|konta|rachunku)|číslo (?:karty|účtu)|kortin numero|(?:kart|hesap) numarası|nomor (?:kartu|rekening)",
    "số (?:thẻ|tài khoản)|номер (?:карты|картки|счёта|рахунку)|αριθμός κάρτας",
    "卡号|卡號|银行账[号户]|安全码|安全碼|カード番号|口座番号|セキュリティー?コード|(?:카드|계좌) ?번호",
    "رقم (?:ال)?(?:بطاقة|حساب)|شماره کارت|מספר (?:כרטיס|חשבון)|(?:कार्ड|खाता) (?:नंबर|संख्या)|หมายเลขบัตร|เลขที่บัญชี",
    "(?:card|cc) ?(?:number|num|no|expiry|expiration|exp|verification)",
    "(?:credit|debit) ?card(?! (?:holder|name|type))",
    "bank ?account(?! (?:holder|name|type))|(?:account|routing) ?(?:number|num|no)",
  ]),
  createPhraseRule("identity", [
    "ssn|social security|national (?:id|insurance|identity)|tax (?:id|identification)|taxpayer id",
    "passport(?! (?:country|name|type))|driv(?:ers?|er s|ing) licen[cs]e|(?:identity|id) (?:card|document)",
    "(?:reisepass|pass|personalausweis|ausweis|führerschein|sozialversicherungs|steuer(?:identifikations)?|paspoort|burgerservice|person)nummer|steuer id",
    "passeport|pasaporte|passaporte|passaporto|paszportu|pasaport|paspor|sécurité sociale|seguridad social|codice fiscale",
    "dni|cpf|curp|bsn|pesel|aadhaar|rodné číslo|henkilötunnus|kimlik (?:no|numarası)|hộ chiếu|căn cước",
    "паспорта?|снилс|инн|διαβατηρίου|身份证|身分證|身份證|护照|護照|マイナンバー|個人番号|(?:パスポート|旅券|免許証)番号",
    "(?:주민 ?등록|여권) ?번호|جواز السفر|رقم الهوية|کد ملی|תעודת זהות|דרכון|आधार (?:नंबर|संख्या)|पासपोर्ट|บัตรประชาชน",
  ]),
  createPhraseRule("login", [
    "pass ?(?:word|phrase|code)(?! hint)|passwd|pwd|pin(?! ?code)",
    "[a-z]{0,20}(?:passwort|kennwort|wachtwoord|lösenord|passord|salasana)|geheimzahl|adgangskode",
    "mot de passe|code secret|contraseña|clave de acceso|senha|palavra passe|hasło|heslo|jelszó|parol[aă]|şifre(?:niz)?",
    "kata (?:sandi|laluan)|mật khẩu|парол[ья]|пин код|κωδικ(?:ός|ό|ού) πρόσβασης|密码|密碼|口令|パスワード|暗証番号|비밀 ?번호",
    "كلمة (?:ال)?(?:مرور|سر)|رمز عبور|گذرواژه|סיסמ[הא]|पासवर्ड|পাসওয়ার্ড|รหัสผ่าน",
    "(?:api|secret|private|access) ?key(?! (?:name|label))|(?:api|access|auth|bearer) ?token(?! (?:name|label))",
    "(?:client|api) ?secret|(?:seed|recovery) phrase",
  ]),
];

const CARD_PLACEHOLDER = /^(?:[\dxX*•]{4}[ -]){3}[\dxX*•]{4}$/;
const BARE_CODE = /^ ?(?:code|codigo|codice|ko{1,2}d[ei]?|код|コード|코드|token) ?$/u;
const OTHER_CODE = /post|zip|plz|pin ?code|promo|coupon|area|country/;

/** Converts "cardNumber", "card_number" and "Card number:" to "card number". */
const splitIdentifier = (words: string): string =>
  removeDiacritics(words.slice(0, 300))
    .replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ");

/** Returns the kind of handoff that a field requires, or undefined if a model may type its own text into it. */
export function classifySensitiveField(attributes: FieldAttributes): SensitiveKind | undefined {
  const { type = "", autocomplete = "", words, inputMode, maxLength = 0, isMasked } = attributes;
  const declared = BY_AUTOCOMPLETE.find(([, pattern]) => pattern.test(autocomplete.toLowerCase()));
  if (declared) return declared[0];
  // "Search for password help" and "Email for your verification code" are not sensitive.
  if (/^(?:search|email|url|checkbox|radio)$/.test(type)) return undefined;
  const phrases = words.map(splitIdentifier);
  const named = BY_WORDS.find(([, pattern]) => phrases.some((phrase) => pattern.test(phrase)));
  if (named) return named[0];
  if (type === "password" || isMasked) return "login";
  if (words.some((text) => CARD_PLACEHOLDER.test(text))) return "payment";
  const isNumeric = inputMode === "numeric" || type === "tel";
  // "Code" alone, with no "postal" or "promo", on a field for a few digits.
  const isOneTimeCode = isNumeric && maxLength >= 4 && maxLength <= 8 && phrases.some((text) => BARE_CODE.test(text));
  return isOneTimeCode && !phrases.some((text) => OTHER_CODE.test(text)) ? "otp" : undefined;
}
