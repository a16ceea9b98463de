//! Reads a soup from its address on Catagolue, such as `…/hashsoup/C1/k_test0/b3s23`.
//! `syntax::soup_address` finds the address, and `board::named_soup` makes the cells.

use crate::board::named_soup;
use crate::format::content::metadata::{Anchor, Content, Metadata};
use crate::format::io::text::{Text, trim};
use crate::format::notice::Loss;
use crate::format::syntax::soup_address;
use crate::plane::Tiles;
use crate::{Result, Symmetry};

/// Reads the first address outside a comment. A second address is recorded as a loss.
pub(in crate::format) fn read(text: &mut Text<'_>, metadata: &mut Metadata) -> Result<Content> {
    let mut soup = None;
    while let Some((line, number)) = text.next_numbered_line()? {
        let is_comment = matches!(trim(line), [b'#' | b'!', ..]);
        let Some(address) = soup_address::find(line).filter(|_| !is_comment) else {
            metadata.skip_line(line, number)?;
            continue;
        };
        if soup.is_some() {
            metadata.lose(Loss::OtherPattern { line: number });
            break;
        }
        let symmetry: Symmetry = address.symmetry.parse()?;
        if let Some(rule) = &address.rule {
            metadata.set_rule(rule.as_bytes(), number)?;
        }
        metadata.notes.name = Some(named_soup::title(&address.name, symmetry));
        soup = Some(named_soup::generate(&address.name, symmetry)?);
    }
    let mut tiles = Tiles::default();
    if let Some(soup) = soup {
        let size = soup.size();
        metadata.anchor = Anchor::Box(size.width.into(), size.height.into());
        for y in 0..size.height {
            tiles.or_word(0, y.into(), soup.alive().row(y)[0])?;
        }
    }
    Ok(Content::Sparse(tiles.into()))
}
