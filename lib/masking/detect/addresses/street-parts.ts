import { anyOf, LOWER, UPPER } from "../patterns";

export const NAME = `[${UPPER}][${UPPER}${LOWER}'’.-]{0,30}`;
export const LINKS = `(?:${anyOf("de del della dei di da do dos das du des la le les los las el van von der")} |[dl]['’]){0,2}`;
export const NAMES = `${LINKS}${NAME}(?: ${LINKS}${NAME}){0,3}`;

const ENGLISH_TYPES = `Street St Avenue Ave Av Road Rd Boulevard Blvd Lane Ln Drive Dr Court Ct Place Pl Way Terrace Circle
  Cir Parkway Pkwy Highway Hwy Square Sq Crescent Close Trail Alley Plaza Row Mews Gardens Grove Quay Parade Pike
  Turnpike Esplanade Expressway Freeway Causeway`;
export const ENGLISH_TYPE = anyOf(`${ENGLISH_TYPES} ${ENGLISH_TYPES.toUpperCase()}`);

/** These also end many names that are not streets, so the rest of an address must follow. */
export const LANDSCAPE_TYPE =
  anyOf(`Park Hills? View Ridge Loop Path Walk Run Point Pass Crossing Heights Cove Creek
  Green Gate Rise Vale Valley Meadows? Junction Landing Harbou?r Manor Estates? Springs? Bridge Fields? Mills? Hollow
  Village Wharf Bypass`);

/** As in "Rue de Rivoli". */
export const LEADING_TYPE =
  anyOf(String.raw`[Rr]ue [Aa]venue [Bb]oulevard [Bb]d [Cc]hemin [Aa]llée [Ii]mpasse [Qq]uai
  Place(?=~d) Via Viale Vicolo Piazza Corso Largo Strada Calle C/ Carrer Carretera Camino Paseo Plaza Avenida Avda\.? Av\.
  Rua Praça Travessa Estrada Rodovia Alameda [Uu]l\. Str\. Jalan Jl\.`);

/** As in "Hauptstraße". */
export const JOINED_TYPE =
  anyOf(String.raw`stra(?:ß|ss)e str\.? weg platz gasse allee damm ufer straat laan plein gracht
  kade dijk gatan vägen väg gränd baan stien bakken gade vej veien vei vegen stræde katu [a-z]ntie kuja polku vegur braut stræti`);

/** As in "Berliner Straße". */
export const TRAILING_TYPE = anyOf(
  String.raw`Stra(?:ß|ss)e Str\. Weg Platz Gasse Allee utca út útja u\. tér körút krt\. ulica cesta terrasse allé vei vej väg Caddesi Sokak`,
);

export const FLAT = String.raw`${anyOf("Apt Apartment Suite Ste Flat apt suite APT STE SUITE")}\.? ?#?(?:\d{1,5}[A-Za-z]?|[A-Z]\d{0,4})\b`;
export const UNIT = String.raw`(?:${FLAT}|(?:${anyOf("Unit Floor Fl Room Bldg")}\.? ?#?|#)\d{1,5}[A-Za-z]?\b)`;

export const POSTCODE = String.raw`${anyOf(String.raw`\d{5}-\d{3,4} \d{4}~?[A-Z]{2} \d{4}-\d{3} \d\d-\d{3} \d{3}~\d\d \d{4,6}
  [A-Z]{1,2}\d[A-Z\d]?~?\d[A-Z]{2} [A-Z]\d[A-Z]~?\d[A-Z]\d`)}(?![\w-])`;
export const BREAK = String.raw`(?:,? {0,2}\r?\n[ >]{0,8}|, ?| )`;
export const TOWN = `(?:(?:St|Ft|Mt)\\. )?[${UPPER}][${UPPER}${LOWER}'’-]{1,30}(?: [${UPPER}][${UPPER}${LOWER}'’-]{1,30}){0,2}`;
