// The head and the close of a letter, after DIN 5008, form B.
#import "stil.typ": *

// The window shows 80 × 27 mm of the address. Long names get smaller type.
#let window(words) = context {
  let at(size) = text(size, words)
  let fits(size) = measure(at(size), width: 80mm).height <= 25mm
  let size = (10.5pt, 9.5pt, 8.5pt).find(fits)
  at(if size == none { 7.5pt } else { size })
}

#let head() = {
  let mark = if data.logo {
    let logo = read("logo", encoding: none)
    context {
      let (width, height) = measure(image(logo, height: 18mm))
      image(logo, height: height * calc.min(1, 70mm / width), alt: firma.name)
    }
  } else {
    text(if firma.name.len() > 30 { 14pt } else { 24pt }, accent, weight: "semibold", firma.name)
  }
  let contact = lines(if data.logo { firma.name }, firma.anschrift, firma.telefon, firma.email)
  let sender = filled(firma.name, firma.anschrift.replace("\n", ", ")).join(" · ")
  let facts = (
    (if data.art == "Reisebestätigung" { "Unser Zeichen" } else { data.art + " Nr." }, strong(data.zeichen)),
    ("Datum", data.datum),
    ("Gültig bis", data.gueltig),
    ("Ihr Kontakt", data.bearbeiter),
  ).filter(((_, value)) => value != "")
  // The rows end 45, 62.7 and 90 mm below the edge of the sheet.
  grid(
    columns: (80mm, 20mm, 1fr),
    rows: (27mm, 17.7mm, auto),
    grid.cell(colspan: 2, mark), align(right, text(9pt, muted, contact)),
    align(bottom, pad(bottom: 3mm, text(7.5pt, muted, sender))), none, none,
    window(lines(..data.empfaenger)),
    v(27.3mm),
    grid(
      columns: (auto, 1fr),
      align: (left, right),
      gutter: (2.2mm,),
      ..for (name, value) in facts { (small(name), value) },
    ),
  )
  block(above: 3mm, below: 6mm, {
    let kind = (Angebot: "Ihr Angebot", Nachtrag: "Nachtrag zu Ihrer Reise")
    text(13pt, accent, weight: "semibold", kind.at(data.art, default: data.art))
    block(above: 3mm, text(20pt, accent, weight: "semibold", data.ziel) + h(4mm) + box(text(13pt, accent, data.termin)))
  })
  par(brief.anrede)
  prose(brief.wortlaut.einleitung)
}

#let close(anlage: "") = block(breakable: brief.wortlaut.schluss.len() > 1000, {
  prose(brief.wortlaut.schluss)
  par(lines("Mit freundlichen Grüßen", data.bearbeiter, firma.name))
  if anlage != "" { par(small("Anlage: " + anlage)) }
})
