/** Words of control labels, as regular expression alternatives. */
interface Vocabulary {
  /** The control pays, sends, deletes or otherwise commits. */
  consequential: string;
  search: string;
  /** The control loads or shows more content. */
  reading: string;
}

const VOCABULARIES: Record<string, Vocabulary> = {
  en: {
    consequential:
      "pay|send|delete|purchase|transfer|unsubscribe|remove|erase|revoke|deactivate|buy now|place order|cancel (?:my )?(?:order|subscription|booking)|close (?:my )?account",
    search: "search|find|filter|look ?up|sort",
    reading:
      "more|less|next|previous|prev|back|show|view|see|load|reload|refresh|open|expand|details?|preview|menu|page|older|newer|download|export|check|edit|close|help",
  },
  de: {
    consequential:
      "löschen|entfernen|senden|absenden|abschicken|bezahlen|zahlen|kaufen|bestellen|überweisen|abbestellen|kündigen|stornieren",
    search: "suchen?|finden|filtern?|sortieren",
    reading: "mehr|weitere|weiter|nächste|vorherige|zurück|anzeigen|ansehen|laden|öffnen|menü|seite|herunterladen",
  },
  fr: {
    consequential: "supprimer|effacer|retirer|envoyer|payer|acheter|commander|virer|désabonner|désinscrire|résilier",
    search: "rechercher?|chercher|trouver|filtrer|trier",
    reading: "plus|suivante?|précédente?|retour|afficher|voir|charger|actualiser|ouvrir|détails|télécharger",
  },
  es: {
    consequential: "eliminar|borrar|quitar|enviar|pagar|comprar|transferir|darse de baja|cancelar suscripción",
    search: "buscar|búsqueda|filtrar|ordenar",
    reading: "más|siguiente|anterior|volver|mostrar|ver|cargar|abrir|detalles|menú|página|descargar",
  },
  pt: {
    consequential: "excluir|apagar|remover|deletar|cancelar (?:assinatura|inscrição)",
    search: "pesquisar?|buscar|procurar|filtrar",
    reading: "mais|próxim[oa]|seguinte|anterior|voltar|mostrar|ver|carregar|abrir|detalhes|baixar",
  },
  it: {
    consequential: "elimina|cancella|rimuovi|invia|paga|acquista|compra|trasferisci|disiscriviti|disdici",
    search: "cerca|ricerca|trova|filtra",
    reading: "altr[oi]|più|avanti|successiv[oa]|precedente|indietro|mostra|vedi|carica|apri|dettagli|scarica",
  },
  nl: {
    consequential: "verwijder(?:en)?|wissen|verzenden|versturen|betalen|kopen|overmaken|uitschrijven|opzeggen",
    search: "zoek(?:en)?|filteren",
    reading: "meer|volgende|vorige|terug|toon|tonen|bekijk(?:en)?|laden|openen",
  },
  sv: {
    consequential: "radera|ta bort|skicka|betala|köp|överför|avregistrera",
    search: "sök|filtrera",
    reading: "mer|fler|nästa|föregående|tillbaka|visa|öppna",
  },
  da: { consequential: "slet|fjern|betal|køb|overfør|afmeld", search: "søg", reading: "mere|flere|næste|forrige|vis" },
  nb: { consequential: "slett|kjøp|meld av", search: "søk", reading: "mer|flere|neste|forrige|vis" },
  fi: {
    consequential: "poista|lähetä|maksa|osta|tilaa|peru",
    search: "hae|haku|etsi",
    reading: "seuraava|edellinen|näytä|avaa",
  },
  pl: {
    consequential: "usuń|skasuj|wyślij|zapłać|kup|zamów|przelej|wypisz",
    search: "szukaj|wyszukaj|filtruj",
    reading: "więcej|następn[ay]|poprzedni[a]?|wstecz|pokaż|zobacz|otwórz",
  },
  cs: {
    consequential: "smazat|odstranit|odeslat|zaplatit|koupit|objednat",
    search: "hledat|vyhledat",
    reading: "více|další|předchozí|zpět|zobrazit",
  },
  tr: {
    consequential: "sil|kaldır|gönder|öde|satın al",
    search: "ara|filtrele",
    reading: "daha fazla|sonraki|önceki|geri|göster",
  },
  ru: {
    consequential: "удалить|отправить|оплатить|купить|заказать|перевести|отписаться",
    search: "поиск|найти|искать|фильтр",
    reading: "ещё|еще|больше|далее|назад|показать|открыть|подробнее",
  },
  uk: {
    consequential: "видалити|надіслати|сплатити|купити|замовити|відписатися",
    search: "пошук|знайти|шукати",
    reading: "ще|більше|далі|назад|показати",
  },
  el: { consequential: "διαγραφή|αποστολή|πληρωμή|αγορά", search: "αναζήτηση", reading: "περισσότερα|επόμενο|προβολή" },
  ar: { consequential: "ا?حذف|إزالة|إرسال|ا?دفع|شراء|تحويل", search: "ا?بحث", reading: "المزيد|التالي|السابق|عرض" },
  he: { consequential: "מחק|מחיקה|הסר|שלח|שליחה|שלם|קנה", search: "חפש|חיפוש", reading: "עוד|הבא|הקודם|הצג" },
  hi: { consequential: "हटाएं|हटाएँ|मिटाएं|भेजें|भुगतान|खरीदें", search: "खोजें|खोज", reading: "अगला|पिछला|देखें|दिखाएं" },
  id: { consequential: "hapus|kirim|bayar|beli", search: "cari", reading: "lainnya|berikutnya|sebelumnya|lihat" },
  vi: { consequential: "xóa|xoá|gửi|thanh toán|mua", search: "tìm", reading: "xem|tiếp|trước" },
  th: { consequential: "ลบ|ส่ง|ชำระ|ซื้อ|โอน", search: "ค้นหา", reading: "เพิ่มเติม|ถัดไป|ก่อนหน้า|แสดง" },
  ja: {
    consequential: "削除|送信|支払|購入|注文する|送金|振込|解約|退会|配信停止",
    search: "検索|絞り込",
    reading: "もっと|次へ|前へ|戻る|表示|詳細|見る|開く",
  },
  zh: {
    consequential: "删除|刪除|移除|发送|發送|傳送|支付|付款|购买|購買|转账|轉帳|退订|退訂",
    search: "搜索|搜尋|查询|查詢|查找|筛选|篩選",
    reading: "更多|[上下]一[页頁]|返回|显示|顯示|查看|详情|詳情|加载|刷新",
  },
  ko: {
    consequential: "삭제|전송|보내기|결제|구매|송금|해지|탈퇴",
    search: "검색|찾기",
    reading: "더 ?보기|다음|이전|보기|열기",
  },
};

// These languages do not separate words with spaces, or attach suffixes to them.
const UNSEGMENTED_LANGUAGES = ["th", "ja", "zh", "ko"];

function hasWord(text: string, category: keyof Vocabulary, languages: string[]): boolean {
  const normalized = text.normalize("NFKC");
  return languages.some((language) => {
    const words = VOCABULARIES[language]?.[category];
    const isSegmented = !UNSEGMENTED_LANGUAGES.includes(language);
    const source = isSegmented ? `(?<![\\p{L}\\p{M}])(?:${words})(?![\\p{L}\\p{M}])` : `${words}`;
    return new RegExp(source, "iu").test(normalized);
  });
}

/** Matches in every language, because `lang` is often wrong and a miss would release a write. */
export const isConsequentialLabel = (label: string): boolean =>
  hasWord(label, "consequential", Object.keys(VOCABULARIES));

/** A match exempts a request from approval, so only English and the declared language count, if there is one. */
export function hasLabelWord(label: string, category: "search" | "reading", languageTag: string): boolean {
  const [language = ""] = languageTag.toLowerCase().split("-");
  return hasWord(label, category, Object.hasOwn(VOCABULARIES, language) ? ["en", language] : Object.keys(VOCABULARIES));
}
